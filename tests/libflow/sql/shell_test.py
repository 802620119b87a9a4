"""The ways in which `flow sql` is given its statements."""

import os
import pty
import select
import subprocess
import unittest

from scripts import FLOW, ScriptTest


class CommandLine(ScriptTest):
    def flow_sql(self, *arguments, code=0, stdin=""):
        result = subprocess.run([FLOW, "sql", *arguments], cwd=self.folder, input=stdin, capture_output=True, text=True,
                                timeout=60)
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def test_a_script_can_be_piped_in_after_a_first_one(self):
        (self.folder / "first.sql").write_text("CREATE VIEW v AS SELECT 7 AS n")
        result = self.flow_sql("-i", "first.sql", "--format", "csv", "-p2", stdin="-- seven\nSELECT * FROM v -- end")
        self.assertEqual(result.stdout, "n\n7\n")
        self.assertEqual(os.listdir(self.folder), ["first.sql"])

    def test_a_flag_goes_before_a_set(self):
        script = "SET 'table.local-time-zone' = '+01:00'; SELECT HOUR(TO_TIMESTAMP_LTZ(0, 3)) AS h"
        self.assertEqual(self.rows(script), [(1,)])
        self.assertEqual(self.rows(script, "--time-zone", "+02:00"), [(2,)])

    def test_a_wrong_command_line_is_told_apart_from_a_failure(self):
        self.assertIn("Did you mean 'json'?", self.flow_sql("--format", "jsno", code=2).stderr)
        self.flow_sql("-e", "SELECT 1", "-f", "x.sql", code=2)
        self.assertIn("cannot read x.sql: No such file", self.flow_sql("-f", "x.sql", code=1).stderr)
        self.assertIn("cannot read .: Is a directory", self.flow_sql("-f", ".", code=1).stderr)


class Shell(ScriptTest):
    def start(self):
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(self.folder)
            os.execve(FLOW, [FLOW, "sql"], {"HOME": str(self.folder), "TERM": "xterm", "LANG": "C.UTF-8"})
        self.addCleanup(os.close, self.terminal)
        self.unread = b""
        self.expect("flow> ")

    def expect(self, text):
        while text.encode() not in self.unread:
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], f"no {text!r} in {self.unread!r}")
            self.unread += os.read(self.terminal, 65536)
        self.unread = self.unread.partition(text.encode())[2]

    def type(self, keys, *expected):
        os.write(self.terminal, keys.encode())
        for text in expected:
            self.expect(text)

    def leave(self, keys):
        self.type(keys)
        self.assertEqual(os.waitpid(self.pid, 0)[1], 0)

    def test_a_statement_can_span_lines_be_edited_and_come_back_in_the_next_session(self):
        self.start()
        self.type("SELECT UPPER('é;\n", "-> ")
        self.type("') AS x, 6 * 8\x7f7 AS y;\n", "| É;\\n | 42 |", "flow> ")
        self.leave("\x04")
        self.assertEqual((self.folder / ".flow_sql_history").stat().st_mode & 0o077, 0)
        self.start()
        self.type("\x10\n", "| 42 |", "flow> ")
        self.leave("quit\n")

    def test_the_session_outlives_a_mistake_and_a_query_that_is_stopped(self):
        self.start()
        self.type("CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '5');\n", "\n", "flow> ")
        self.type("SELECT m FROM g;\n", "error: ", "flow> ")
        self.type("SELECT n FROM g;\n", "n |")
        self.type("\x03", "flow> ")
        self.type("SHOW TABLES;\n", "| g ", "flow> ")
        self.leave("exit;\n")


if __name__ == "__main__":
    unittest.main()
