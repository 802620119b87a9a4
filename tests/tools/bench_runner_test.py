"""What tools/bench/run makes of its measurements."""

import dataclasses
import pathlib
import sys
import unittest

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[2] / "tools/bench"))

from runner import latency, throughput  # noqa: E402
from runner.bench import Bench  # noqa: E402
from runner.commands import Failure  # noqa: E402
from runner.runs import Run  # noqa: E402


@dataclasses.dataclass
class Steady:
    """Engines that take exactly as long as their rates say."""

    name: str = "tumbling"
    events: int = 1000
    interval: float = 5
    wrong_from: float = float("inf")

    def run(self, engine, events, rate, peak_mb, checksum="a"):
        return Run(engine, events, events / rate, rate, 7, checksum, peak_mb, int(events / rate / self.interval))

    def flow(self, bench, events):
        return self.run("flow", events, 6e6, 80, "b" if events >= self.wrong_from else "a")

    def loop(self, bench, events):
        return self.run("loop", events, 3e6, 10)

    def flink(self, bench, flink):
        return self.run("Flink", self.events, 1e6, 2000)


class Throughput(unittest.TestCase):
    def compare(self, workload):
        return throughput.compare(Bench(pathlib.Path(), object(), [], 3, 1), workload)

    def test_a_row_has_the_ratios_and_marks_the_misses(self):
        self.assertEqual(throughput.row("tumbling", self.compare(Steady())),
                         ["tumbling", "6.00", "3.00", "1.00", "2.00", "6.00 (miss)", "7", "3", "80 (miss)", "70"])

    def test_another_checksum_fails_it_on_either_input(self):
        for events in (1000, 100_000_000):
            with self.assertRaisesRegex(Failure, "(?s)results differ.*flow: 7 rows, checksum b"):
                self.compare(Steady(wrong_from=events))

    def test_too_few_checkpoints_fail_it(self):
        with self.assertRaisesRegex(Failure, "took 1 checkpoints"):
            self.compare(Steady(interval=10))


class Latency(unittest.TestCase):
    def test_percentiles_are_rounded_up(self):
        counts = [0, 990, 9, 0, 1, 0]
        self.assertEqual([latency.percentile(counts, percent) for percent in (50, 99, 99.5, 100)],
                         [0.02, 0.02, 0.03, 0.05])


if __name__ == "__main__":
    unittest.main()
