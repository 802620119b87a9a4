"""The time from the moment that the event which closes a window is due, to that window's rows at the sink."""

import bisect
import itertools
from collections.abc import Callable

from .bench import Bench
from .commands import BIN, Failure, Flags, Report, build, note, report_of, scratch, words
from .table import figure, held, table

# A million of them take a second.
WARM_UP_EVENTS = 10_000_000
TIMED_EVENTS = 20_000_000
# In milliseconds, by percentile.
TARGETS = {50: None, 99: 3, 99.99: 8, 100: None}
# Flink's default is 100 ms.
FLINK_TUNING = {"execution.buffer-timeout.interval": "1 ms"}


def percentile(rows_by_10_us: list[int], percent: float) -> float:
    """In milliseconds, rounded up."""
    so_far = list(itertools.accumulate(rows_by_10_us))
    return (bisect.bisect_left(so_far, so_far[-1] * percent / 100) + 1) / 100


def pooled(bench: Bench, engine: str, run: Callable[[Flags], Report]) -> list[int]:
    """The counts of all runs together: a median would hide the rare stall."""
    runs = []
    for number in range(bench.repeat):
        note(f"  {engine}: run {number + 1} of {bench.repeat}")
        flags = {"events": WARM_UP_EVENTS + TIMED_EVENTS, "warm-up": WARM_UP_EVENTS, "keys": 10_000,
                 "seed": bench.seed + number}
        runs.append(run(flags)["rows_by_10_us"])
    return [sum(rows) for rows in zip(*runs)]


def row(engine: str, counts: list[int]) -> list[str]:
    times = {percent: percentile(counts, percent) for percent in TARGETS}
    return [engine, *(held(figure(times[percent]), engine != "flow" or target is None or times[percent] < target)
                      for percent, target in TARGETS.items()), f"{sum(counts):,}"]


def measure(bench: Bench) -> str:
    def flow(flags: Flags) -> Report:
        with scratch(bench.folder) as folder:
            return report_of(BIN / "flow-latency", *words({**flags, "state-dir": folder}))

    engines: dict[str, Callable[[Flags], Report]] = {"flow": flow}
    if bench.flink:
        report = bench.flink.report
        engines["Flink"] = lambda flags: report("latency", {**flags, **FLINK_TUNING})
    engines = bench.chosen(engines)
    build("flow-latency")
    counts = {engine: pooled(bench, engine, run) for engine, run in engines.items()}
    rows = {engine: sum(found) for engine, found in counts.items()}
    if len(set(rows.values())) > 1:
        raise Failure(f"the engines gave different numbers of rows: {rows}")
    return table(["Milliseconds", "Median", "p99", "p99.99", "Most", "Rows"], [row(*entry) for entry in counts.items()])
