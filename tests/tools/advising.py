"""Runs `flow advise`, and the SQL that it recommends, in a folder of their own."""

import itertools
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
FLOW = pathlib.Path(os.environ.get("FLOW_BIN_DIR", ROOT / "build" / "bin")).resolve() / "flow"
START = 1_700_000_040_000


def late_by_delay(advice):
    return {row["delay_ms"]: row["late"] for row in advice["delays"]}


def lags_of(times):
    return [highest - time for highest, time in zip(itertools.accumulate(times, max), times)]


class AdviseTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def flow(self, *arguments, code=0, **options):
        result = subprocess.run([FLOW, *arguments], cwd=self.folder, capture_output=True, text=True, timeout=120,
                                **options)
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def write(self, name, rows):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(f"{row}\n" for row in rows))
        return name

    def write_times(self, times, name="in.csv"):
        return self.write(name, ["id,ts", *(f"{number},{time}" for number, time in enumerate(times))])

    def advice(self, path, *flags, column="ts", **options):
        result = self.flow("advise", path, "--time-column", column, "--format", "json", *flags, **options)
        return json.loads(result.stdout)

    def text(self, path, *flags, column="ts"):
        return self.flow("advise", path, "--time-column", column, *flags).stdout

    def error(self, path, *flags, column="ts", code=1):
        return self.flow("advise", path, "--time-column", column, *flags, code=code).stderr

    def count_in_sql(self, advice, path, seconds, *flags):
        """The records in each tumbling window, by its start, of a table with the recommended columns."""
        columns = advice["recommendation"]["sql"]
        time = columns.split("WATERMARK FOR ")[1].split(" AS ")[0]
        kind = "csv" if str(path).endswith(".csv") else "json"
        script = f"""CREATE TABLE t ({columns})
            WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = '{kind}');
            SELECT window_start, COUNT(*) AS n FROM TUMBLE(TABLE t, DESCRIPTOR({time}), INTERVAL '{seconds}' SECOND)
            GROUP BY window_start, window_end"""
        rows = map(json.loads, self.flow("sql", "-e", script, "--format", "json", *flags).stdout.splitlines())
        return {row["window_start"]: row["n"] for row in rows}
