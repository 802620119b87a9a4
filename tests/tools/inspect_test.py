"""Runs `flow inspect` on the stored savepoint of format 1."""

import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

FLOW = pathlib.Path(os.environ["FLOW_BIN_DIR"]) / "flow"
SAVEPOINT = pathlib.Path(__file__).parents[1] / "libflow/checkpoint/fixtures/format-1"


def inspect(path):
    return subprocess.run([FLOW, "inspect", path], capture_output=True, text=True, timeout=60)


class Inspect(unittest.TestCase):
    def test_it_lists_each_operator_with_state(self):
        result = inspect(SAVEPOINT)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("checkpoint 1 of job, taken at 2030-01-01 00:00:00 UTC", result.stdout)
        self.assertIn('"window": windows of 20s that end every 10s', result.stdout)
        self.assertIn("entries    9 in 351 bytes", result.stdout)
        self.assertIn('"read": the source ', result.stdout)

    def test_it_names_a_damaged_file(self):
        copy = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / "savepoint"
        shutil.copytree(SAVEPOINT, copy)
        state = copy / "2-0-1.state"
        state.write_bytes(state.read_bytes()[:-1])
        result = inspect(copy)
        self.assertEqual(result.returncode, 1)
        self.assertIn("2-0-1.state is damaged", result.stderr)

    def test_a_folder_without_a_checkpoint_is_an_error(self):
        result = inspect(SAVEPOINT.parent)
        self.assertEqual(result.returncode, 1)
        self.assertIn("there is no savepoint or checkpoint at", result.stderr)


if __name__ == "__main__":
    unittest.main()
