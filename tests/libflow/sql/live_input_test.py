"""Tables over pipes, and over files that are followed, replayed or not UTF-8."""

import json
import signal
import socket
import subprocess
import threading
import time
import unittest

from scripts import FLOW, ScriptTest, at, table


class LiveInput(ScriptTest):
    def test_standard_input_is_a_table(self):
        script = ("CREATE TABLE t (word STRING, n INT) WITH ('connector' = 'stdin', 'format' = 'csv');"
                  "SELECT n FROM t")
        self.assertEqual(self.run_script(script, input="n,word\n1,a\n2,b"), [{"n": 1}, {"n": 2}])

    def test_standard_input_is_refused_a_second_reader(self):
        create = "CREATE TABLE t (word STRING) WITH ('connector' = 'stdin', 'format' = 'raw');"
        for queries in ("SELECT * FROM t UNION ALL SELECT UPPER(word) FROM t", "SELECT * FROM t; SELECT * FROM t",
                        "SELECT a.word FROM t a JOIN t b ON a.word = b.word"):
            self.assertEqual(self.run_script(create + queries, input="a\n", code=1), [])
            self.assertIn("standard input can be read only once", self.stderr)

    def test_a_header_is_waited_for_after_blank_lines(self):
        script = ("CREATE TABLE t (word STRING, n STRING) WITH ('connector' = 'stdin', 'format' = 'csv');"
                  "SELECT word FROM t")
        with subprocess.Popen("echo; sleep 0.5; echo n,word; echo 1,a", shell=True, stdout=subprocess.PIPE) as sender:
            self.assertEqual(self.run_script(script, stdin=sender.stdout), [{"word": "a"}])

    def test_a_socket_is_a_table(self):
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))

        def serve():
            with server.accept()[0] as client:
                client.sendall(b'{"n":1}\n{"n":2}\n')

        threading.Thread(target=serve, daemon=True).start()
        script = ("CREATE TABLE t (n INT) WITH ('connector' = 'socket', 'hostname' = '127.0.0.1', "
                  f"'port' = '{server.getsockname()[1]}', 'format' = 'json'); SELECT n FROM t")
        self.assertEqual(self.rows(script), [(1,), (2,)])

    def test_a_followed_file_gives_its_rows_through_a_rotation(self):
        self.write("t.csv", [(1,)])
        script = table("t", "n INT", options=", 'source.follow' = 'true'") + "SELECT n FROM t"
        with subprocess.Popen([FLOW, "sql", "-e", script, "--format", "json"], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
            try:
                self.assertEqual(json.loads(job.stdout.readline()), {"n": 1})
                (self.folder / "t.csv").rename(self.folder / "t.csv.1")
                self.write("t.csv", [(2,)])
                self.assertEqual(json.loads(job.stdout.readline()), {"n": 2})
            finally:
                job.send_signal(signal.SIGINT)

    def test_a_replay_lasts_as_long_as_its_times_say_and_gives_each_row_once(self):
        self.write("t.csv", [(number, at(10 * number)) for number in range(4)])
        start = time.monotonic()
        rows = self.rows(table("t", "n INT, ts TIMESTAMP(3)", options=", 'source.replay.speed' = '100'")
                         + "SELECT n FROM t")
        self.assertEqual(rows, [(0,), (1,), (2,), (3,)])
        self.assertGreaterEqual(time.monotonic() - start, 0.3)

    def test_text_that_is_not_utf8_asks_for_its_encoding(self):
        (self.folder / "t.csv").write_bytes("café\n".encode("latin-1"))
        self.run_script(table("t", "word STRING") + "SELECT * FROM t", code=1)
        self.assertRegex(self.stderr, "t.csv:1: .*'source.encoding'")
        self.assertEqual(self.rows(table("t", "word STRING", options=", 'source.encoding' = 'latin1'")
                                   + "SELECT * FROM t"), [("café",)])


if __name__ == "__main__":
    unittest.main()
