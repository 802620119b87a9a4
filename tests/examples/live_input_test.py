"""Feeds the order example through pipes, archives and a folder that grows."""

import gzip
import signal
import subprocess
import time
import unittest

from programs_test import COLUMNS, ORDERS, PROGRAMS, TOTALS, ProgramTest, as_csv


class LiveInput(ProgramTest):
    def test_standard_input_gives_the_totals_of_a_file(self):
        subprocess.run([PROGRAMS / "order_totals", "-", "out"], cwd=self.folder, input=as_csv([COLUMNS, *ORDERS]),
                       text=True, check=True, capture_output=True, timeout=60)
        self.assertEqual(self.totals(), TOTALS)

    def test_a_pattern_reads_large_archives_and_nothing_else(self):
        for name in "a.csv.gz", "b.csv.gz", "c.old.gz":
            (self.folder / name).write_bytes(gzip.compress(as_csv([COLUMNS, *ORDERS[:1] * 50_000]).encode()))
        self.run_program("order_totals", "*.csv.gz", "out")
        self.assertEqual(self.totals(), [("2024-01-01 10:00:00", "tea", "30000.00", 0)])

    def test_a_live_folder_fires_a_window_when_a_later_file_comes(self):
        (self.folder / "in").mkdir()
        (self.folder / "in" / "first.csv").write_text(as_csv([COLUMNS, ORDERS[0]]))
        with subprocess.Popen([PROGRAMS / "order_totals", "in", "out", "--live", "--checkpoint-interval", "20ms"],
                              cwd=self.folder, stderr=subprocess.DEVNULL) as job:
            try:
                self.wait_until(lambda: list(self.folder.glob(".flow/*/checkpoints/chk-*")))
                (self.folder / "in" / "next.csv").write_text(as_csv([COLUMNS, ("cup", 1, "2024-01-01 11:00:00", 1)]))
                self.wait_until(self.totals)
            finally:
                job.send_signal(signal.SIGINT)
        self.assertEqual(self.totals(), [("2024-01-01 10:00:00", "tea", "0.30", 0)])

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


if __name__ == "__main__":
    unittest.main()
