"""The SQL scripts of tools/bench/run, and how it compares their results."""

import dataclasses
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest
import unittest.mock

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[2] / "tools/bench"))

from runner import sql, sql_inputs  # noqa: E402
from runner.bench import Bench  # noqa: E402

BIN = pathlib.Path(os.environ.get("FLOW_BIN_DIR", sql.BIN))


def on_flow(script):
    with open(f"{script}.out", "w") as printed:
        subprocess.run([BIN / "flow", "sql", "-f", script], cwd=script.parent, stdout=printed, stderr=subprocess.PIPE,
                       check=True, timeout=120)
    return {"seconds": 1, "peak_rss_mb": 0}


class SqlCases(unittest.TestCase):
    def test_two_changelogs_agree_if_they_leave_the_same_table(self):
        flow = sql.digest(["+I[a, 1]", "-U[a, 1]", "+U[a, 3]", "+I[b, 2]"], [])
        self.assertEqual(flow, sql.digest(["2> +I[b, 2]", "1> +I[a, 3]"], []))
        self.assertEqual(flow["rows"], 2)
        self.assertNotEqual(flow, sql.digest(["+I[a, 2]", "+I[b, 3]"], []))

    def test_each_case_gives_the_same_rows_at_parallelism_1_and_3(self):
        bench = Bench(pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())), None, [], 1, 1)
        self.enterContext(unittest.mock.patch.object(sql_inputs, "BIN", BIN))
        self.enterContext(unittest.mock.patch.object(sql, "on_flow", on_flow))
        for script in sql.scripts(jvm=None):
            with self.subTest(script.name):
                shapes = [dataclasses.replace(script.shape, parallelism=subtasks) for subtasks in (1, 3)]
                one, three = (dataclasses.replace(script, shape=shape).flow(bench, 1000) for shape in shapes)
                self.assertEqual((one.rows, one.checksum), (three.rows, three.checksum))


if __name__ == "__main__":
    unittest.main()
