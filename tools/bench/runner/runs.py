"""What one run measured, and what several say together."""

import dataclasses
import statistics
from collections.abc import Iterable

from .commands import Failure, Report, note


@dataclasses.dataclass(frozen=True)
class Run:
    engine: str
    events: int
    seconds: float
    # Events a second. Flink's is its warm rate, and so more than `events / seconds`.
    rate: float
    rows: int
    checksum: str
    peak_mb: int
    checkpoints: int = 0

    @staticmethod
    def of(engine: str, report: Report) -> "Run":
        # The second half also bears the firing of all that is open at the end, which can outweigh the warm-up.
        rate = max(report.get("second_half_per_second") or 0, report["events_per_second"])
        note(f"  {engine}: {report['events']:,} events in {report['seconds']:.2f} s, {rate / 1e6:.2f} million a second")
        return Run(engine, report["events"], report["seconds"], rate, report["rows"], report["checksum"],
                   report["peak_rss_mb"], report.get("checkpoints", 0))


def median_rate(runs: Iterable[Run]) -> float:
    return statistics.median(run.rate for run in runs)


def warmed(short: Run, full: Run) -> Run:
    """`full` at the rate of the events that it has over `short`, which leaves the warm-up out."""
    if full.seconds <= short.seconds:
        raise Failure(f"{full.engine} was no slower on more input. Is the machine busy?")
    slope = (full.events - short.events) / (full.seconds - short.seconds)
    return dataclasses.replace(full, rate=max(slope, full.events / full.seconds))


def check_agreement(name: str, runs: list[Run]) -> None:
    """Fails unless the runs, all of one input, gave the same rows."""
    if len({(run.rows, run.checksum) for run in runs}) > 1:
        found = "".join(f"\n  {run.engine}: {run.rows} rows, checksum {run.checksum}" for run in runs)
        raise Failure(f"{name}: the results differ on {runs[0].events} events{found}")


def check_likeness(name: str, runs: list[Run], spread: float) -> None:
    """For results that depend on timing: fails unless the runs, all of one input, gave about as many rows."""
    if min(run.rows for run in runs) * spread < max(run.rows for run in runs):
        found = "".join(f"\n  {run.engine}: {run.rows} rows" for run in runs)
        raise Failure(f"{name}: the results are far apart on {runs[0].events} events{found}")
