"""A table of cases, each timed at a size and at ten times that size, and beside Flink where it has the same job."""

import dataclasses
import statistics
from collections.abc import Callable, Mapping

from .bench import Bench
from .commands import note
from .flink import Flink
from .runs import Run, check_agreement, check_likeness, median_rate
from .table import figure, held, millions, table

# Times Flink's warm rate.
LEAST_RATIO = 5
# Times as long, for ten times the input.
MOST_GROWTH = 12


@dataclasses.dataclass(frozen=True)
class Case:
    # The smaller size.
    events: int
    flow: Callable[[Bench, int], Run]
    # Is given the smaller size, and runs that or the larger one.
    flink: Callable[[Bench, Flink, int], Run] | None = None
    # False where the rows depend on timing, as with late records or early firings.
    exact: bool = True
    # How many times as many rows one such run may have as another.
    spread: float = 1.5


def row(bench: Bench, name: str, case: Case) -> list[str]:
    note(name)
    # Once only: Flink's runs take nearly all the time.
    flink = [case.flink(bench, bench.flink, case.events)] if case.flink and bench.flink else []
    small, large = ([case.flow(bench, events) for _ in range(bench.repeat)]
                    for events in (case.events, 10 * case.events))
    for runs in (small, large):
        alike = runs + [run for run in flink if run.events == runs[0].events]
        if case.exact:
            check_agreement(name, alike)
        else:
            check_likeness(name, alike, case.spread)
    assert all(run.events in (small[0].events, large[0].events) for run in flink)
    growth = statistics.median(run.seconds for run in large) / statistics.median(run.seconds for run in small)
    versus = ["", ""]
    if flink:
        ratio = median_rate(large) / flink[0].rate
        versus = [millions(flink[0].rate), held(figure(ratio), ratio >= LEAST_RATIO)]
    return [name, f"{case.events:,}", millions(median_rate(small)), millions(median_rate(large)),
            held(figure(growth), growth <= MOST_GROWTH), *versus, str(max(run.peak_mb for run in large) or "")]


def measure(bench: Bench, cases: Mapping[str, Case]) -> str:
    heads = ["Million events a second", "Events", "flow", "On 10 times", "Times as long", "Flink, warm",
             "flow / Flink", "Peak MB"]
    return table(heads, [row(bench, name, case) for name, case in cases.items()])
