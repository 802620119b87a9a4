"""Who may use the web port, and how much."""

import contextlib
import socket
import stat
import unittest

from real_cluster import DEADLINE_SECONDS, FLOW
from real_web import LAGGING_JOB, WebTest


class Access(WebTest):
    def test_every_request_needs_the_token(self):
        self.start_local_job()
        requests = [("/", "GET"), ("/favicon.ico", "GET"), ("/metrics", "GET"), ("/flow/overview", "GET"),
                    ("/v1/jobs", "GET"), ("/", "OPTIONS"), (self.job, "PATCH"), (self.job + "/stop", "POST"),
                    ("/token=" + self.token, "GET"), ("/?not_token=" + self.token, "GET")]
        for path, method in requests:
            self.assertEqual(self.send(path, method, Authorization=None).status, 401, path)
        for wrong in ("", self.token[:-1], self.token + "0", "0" * 64):
            self.assertEqual(self.send("/?token=" + wrong, Authorization=None).status, 401)
            self.assertEqual(self.send("/", Authorization="Bearer " + wrong).status, 401)
        self.assertEqual(self.send("/overview?token=" + self.token, Authorization=None).status, 200)
        self.assertEqual(self.send("/overview", Authorization="bearer " + self.token).status, 200)
        self.assertEqual(self.get(self.job + "/status"), {"status": "RUNNING"})

    def test_other_sites_can_neither_ask_nor_read_nor_frame(self):
        self.start_local_job()
        for origin in ("http://elsewhere.example", "null", "http://127.0.0.1:1"):
            self.assertEqual(self.send(self.job, "PATCH", Origin=origin).status, 403)
        for host in ("elsewhere.example", f"127.0.0.1.elsewhere.example:{self.port}"):
            self.assertEqual(self.send(self.job, "PATCH", Host=host, Origin="http://" + host).status, 403)
        self.assertEqual(self.get(self.job + "/status"), {"status": "RUNNING"})

        page = self.send("/", Host="localhost:9000", Origin="http://localhost:9000")
        self.assertEqual((page.status, page.headers["Referrer-Policy"]), (200, "no-referrer"))
        policy = page.headers["Content-Security-Policy"]
        self.assertRegex(policy, "default-src 'none';.* frame-ancestors 'none';.* connect-src 'self';")
        self.assertNotIn("unsafe", policy)
        self.assertEqual([name for name in page.headers if name.startswith(("Access-Control", "Set-Cookie"))], [])
        self.assertNotIn(self.token, page.text)

    def test_a_token_from_a_file_survives_a_restart(self):
        file = self.folder / "secrets" / "token"
        for _ in range(2):
            job = self.start_local_job(FLOW_WEB_TOKEN_FILE=str(file))
            self.assertEqual(self.token, file.read_text().strip())
            job.terminate()
            self.finish(job, 143)
        self.assertEqual(stat.S_IMODE(file.stat().st_mode), 0o600)

        file.write_text("\ufeffa-token-of_my.own~\r\n")
        self.start_local_job(FLOW_WEB_TOKEN_FILE=str(file))
        self.assertEqual(self.token, "a-token-of_my.own~")
        for text in ("", "short", "long enough, but with spaces", "x" * 5000):
            file.write_text(text)
            job = self.start(LAGGING_JOB, "--splits", 2, "--web", FLOW_WEB_TOKEN_FILE=str(file))
            self.assertIn(f"{file} holds no web token", self.finish(job, 1)[1])

    def test_a_local_cluster_shows_its_link_and_keeps_the_token_from_other_users(self):
        with socket.create_server(("127.0.0.1", 0)) as reserved:
            self.address = f"localhost:{reserved.getsockname()[1]}"
        self.addCleanup(self.flow, "cluster stop")
        self.use_link(self.flow("cluster start", "-n", 1)[1])
        self.assertEqual(self.get("/overview")["taskmanagers"], 1)
        self.assertIn(self.link, self.flow("cluster status")[1])
        files = [path for path in self.folder.glob("state/**/*")
                 if path.is_file() and self.token.encode() in path.read_bytes()]
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in files], [0o600])
        self.flow("cluster stop")
        self.assertNotIn("token", self.flow("cluster start", "-n", 0, "--no-web")[1])

    def test_a_job_managers_log_file_does_not_get_the_token(self):
        log = self.folder / "log"
        server = self.start(FLOW, "jobmanager", "--port", 0, "--log-file", log)
        self.use_link_of(server)
        self.stop_cleanly(server)
        self.assertIn("listening", log.read_text())
        self.assertNotIn(self.token, log.read_text())


class Limits(WebTest):
    def setUp(self):
        super().setUp()
        self.start_job_manager()
        self.use_link_of(self.job_manager)

    def connect(self):
        return self.enterContext(socket.create_connection(("127.0.0.1", self.port), DEADLINE_SECONDS))

    def test_what_is_too_large_or_not_http_is_refused(self):
        self.assertEqual(self.send("/config", Padding="x" * 15_000).status, 200)
        self.assertEqual(self.send("/config", Padding="x" * 17_000).status, 431)
        self.assertEqual(self.send("/" + "x" * 1_000_000).status, 431)
        self.assertEqual(self.send("/jobs/1/stop", "POST", " " * 10_000_000).status, 413)
        self.assertEqual(self.send("/jobs/1/stop", "POST", iter([b" " * 10_000] * 2)).status, 413)
        for sent, status in [(b"\x16\x03\x01\r\n\r\n", b" 400 "),
                             (b"POST / HTTP/1.1\r\nContent-Length: 99999999999999\r\n\r\n", b" 413 ")]:
            client = self.connect()
            client.sendall(sent)
            self.assertIn(status, client.recv(100))

    def test_slow_clients_hold_up_nobody_and_are_dropped(self):
        slow = [self.connect() for _ in range(200)]
        slow[-1].sendall(b"POST /jobs/1/stop HTTP/1.1\r\nContent-Length: 10\r\n\r\n{")
        self.assertEqual(self.get("/overview")["jobs-running"], 0)
        for client in slow:
            with contextlib.suppress(ConnectionResetError):
                self.assertEqual(client.recv(100), b"")


if __name__ == "__main__":
    unittest.main()
