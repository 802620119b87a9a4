"""Who may reach a cluster. Every connection here goes to a server that the test has started."""

import contextlib
import os
import pathlib
import socket
import ssl
import stat
import unittest

from real_cluster import FLOW, ClusterTest, committed_lines, wait_until

LOOPBACK = "0100007F"
LISTENING = "0A"


def listeners_of(pid):
    """Each as the kernel's hex address, and the port."""
    links = set()
    for descriptor in pathlib.Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(OSError):
            links.add(os.readlink(descriptor))
    tables = [pathlib.Path(f"/proc/{pid}/net/{name}") for name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()[1:]]
    places = [row[1].split(":") for row in rows if row[3] == LISTENING and f"socket:[{row[9]}]" in links]
    return [(address, int(port, 16)) for address, port in places]


def is_turned_away(connection):
    """Whatever comes back is a TLS alert at most."""
    received = b""
    with contextlib.suppress(ConnectionResetError):
        while data := connection.recv(100):
            received += data
    return len(received) <= 7


class Access(ClusterTest):
    def connect(self, port):
        return self.enterContext(socket.create_connection(("127.0.0.1", port), timeout=30))

    def test_the_first_job_manager_makes_a_private_key_and_the_next_keeps_it(self):
        self.start_job_manager()
        key = self.folder / "key"
        made = key.read_text()
        self.assertRegex(made, r"\A[0-9a-f]{64}\n\Z")
        self.assertEqual(stat.S_IMODE(key.stat().st_mode), 0o600)
        self.assertEqual(stat.S_IMODE((self.folder / "jobmanager").stat().st_mode), 0o700)
        self.stop_cleanly(self.job_manager)
        self.start_job_manager()
        self.assertEqual(key.read_text(), made)

    def test_all_listens_on_loopback_and_turns_strangers_away_without_disturbing_a_job(self):
        self.start_cluster(task_managers=2)
        client = self.submit("--output", "out", "-p", 2, "--rate", 5000, "--checkpoint-interval", "20ms")
        wait_until(lambda: committed_lines(self.work / "out"), "output")
        processes = [self.job_manager.pid, client.pid, *(each.pid for each in self.task_managers), *self.workers()]
        listeners = [place for pid in processes for place in listeners_of(pid)]
        self.assertEqual({address for address, _ in listeners}, {LOOPBACK})
        key = (self.folder / "key").read_text().strip().encode()
        for pid in processes:
            for part in ("cmdline", "environ"):
                self.assertNotIn(key, pathlib.Path(f"/proc/{pid}/{part}").read_bytes())

        ports = [int(self.address.split(":")[1]), *(listeners_of(pid)[0][1] for pid in self.workers())]
        idle = [self.connect(port) for port in ports]
        for port in ports:
            browser = self.connect(port)
            browser.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            self.assertTrue(is_turned_away(browser))
            self.connect(port).close()
            keyless = ssl.create_default_context()
            with self.assertRaises((ssl.SSLError, ConnectionError)):
                keyless.wrap_socket(self.connect(port), server_hostname="localhost")

        wrong, none = self.folder / "wrong", self.folder / "none"
        wrong.write_text("ab" * 32)
        for verb in (("list",), ("taskmanager",)):
            for key_file, cause in ((wrong, "has another cluster key"), (none, "cannot read the cluster key")):
                refused = self.start(FLOW, *verb, "-m", self.address, FLOW_KEY_FILE=str(key_file))
                self.assertIn(cause, self.finish(refused, 1)[1])
        self.assertIn("has another cluster key", self.finish(self.submit(FLOW_KEY_FILE=str(wrong)), 1)[1])
        self.assertTrue(all(map(is_turned_away, idle)))

        # More than the JobManager lets wait at once.
        crowd = [self.connect(ports[0]) for _ in range(300)]
        self.assertIn("RUNNING 2 0 ", self.listed(self.id_of(client)))
        self.assertTrue(is_turned_away(crowd[0]))
        self.flow("stop", self.id_of(client))
        self.assertNotIn("warning", self.finish(client, 143)[1])
        self.assert_counts_are_whole(committed_lines(self.work / "out"))


if __name__ == "__main__":
    unittest.main()
