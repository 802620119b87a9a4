"""What the tests that run scripts through `flow sql` share."""

import collections
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[3]
FLOW = pathlib.Path(os.environ.get("FLOW_BIN_DIR", ROOT / "build" / "bin")).resolve() / "flow"


def table(name, columns, path=None, format="csv", options=""):
    return (f"CREATE TABLE {name} ({columns}) WITH ('connector' = 'filesystem', 'path' = '{path or name + '.csv'}', "
            f"'format' = '{format}'{options});\n")


def at(second):
    return f"2024-01-01 {second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"


def final_table(changes):
    """The rows that stand after a changelog, as a multiset of tuples."""
    rows = collections.Counter()
    for change in changes:
        op = change.pop("op", "+I")
        row = tuple(change.values())
        rows[row] += 1 if op.startswith("+") else -1
        assert rows[row] >= 0, f"{row} is taken back, but is not there"
    return +rows


class ScriptTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, rows):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows))

    def run_script(self, script, *flags, code=0, **settings):
        (self.folder / "script.sql").write_text(script)
        result = subprocess.run([FLOW, "sql", "-f", "script.sql", "--format", "json", *map(str, flags)],
                                cwd=self.folder, capture_output=True, text=True, timeout=120, **settings)
        self.assertEqual(result.returncode, code, result.stderr)
        self.stderr = result.stderr
        return [json.loads(line, parse_float=str) for line in result.stdout.splitlines() if line.startswith("{")]

    def rows(self, script, *flags):
        """The final table, sorted."""
        return sorted(final_table(self.run_script(script, *flags)).elements(), key=repr)

    def lines_in(self, pattern):
        files = [path for path in self.folder.glob(pattern) if path.is_file() and not path.name.startswith(".")]
        return [line for path in files for line in path.read_text().splitlines()]

    def late_rows(self):
        return [json.loads(line) for line in self.lines_in(".flow/*/late/**/*")]
