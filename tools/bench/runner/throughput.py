"""The headline table: flow's sustained rate against Flink's warm one, and its memory against the plain loop's.

An input that keeps flow busy for three checkpoints would take Flink many minutes. So all three engines run a common
input and must agree on it, and flow is timed on a longer one, where it must agree with the loop.
"""

import dataclasses
import statistics

from .bench import Bench
from .commands import Failure, build, note
from .runs import Run, check_agreement, median_rate
from .table import figure, held, millions, table
from .workloads import WORKLOADS, Workload

# Times Flink's warm rate.
TARGETS = {"tumbling": 7, "sliding": 18, "sessions": 35, "join": 30, "keyed-state": 10, "strings": 15, "csv": 12,
           "json": 12}
MEAN_TARGET = 15
CHECKPOINTS = 3
# Three intervals of 5 s, and room for a run that is faster than the one before.
LONG_SECONDS = 19


@dataclasses.dataclass(frozen=True)
class Result:
    flink: list[Run]
    flow: list[Run]
    loop: list[Run]

    def ratio(self) -> float:
        return median_rate(self.flow) / median_rate(self.flink)


def long_run(bench: Bench, workload: Workload, before: Run) -> Run:
    """A run with enough checkpoints, on the input of the run `before` if that had enough."""
    for _ in range(3):
        enough = before.checkpoints >= CHECKPOINTS
        before = workload.flow(bench, before.events if enough else round(before.rate * LONG_SECONDS))
        if before.checkpoints >= CHECKPOINTS:
            return before
    raise Failure(f"{workload.name}: flow took {before.checkpoints} checkpoints in {before.seconds:.0f} s, "
                  f"and {CHECKPOINTS} are needed")


def compare(bench: Bench, workload: Workload) -> Result:
    note(workload.name)
    common = [workload.loop(bench, workload.events), workload.flow(bench, workload.events)]
    # The common input is over too soon to tell the sustained rate.
    latest = workload.flow(bench, round(common[-1].rate * 2))
    result = Result([], [], [])
    for _ in range(bench.repeat):
        if bench.flink:
            result.flink.append(workload.flink(bench, bench.flink))
        check_agreement(workload.name, common + result.flink)
        latest = long_run(bench, workload, latest)
        result.flow.append(latest)
        if not result.loop or result.loop[-1].events != latest.events:
            result.loop.append(workload.loop(bench, latest.events))
        check_agreement(workload.name, [result.loop[-1], latest])
    return result


def row(name: str, result: Result) -> list[str]:
    flow, loop = median_rate(result.flow), median_rate(result.loop)
    peak, bound = max(run.peak_mb for run in result.flow), 2 * min(run.peak_mb for run in result.loop) + 50
    return [name, millions(flow), millions(loop), millions(median_rate(result.flink)) if result.flink else "",
            figure(flow / loop), held(figure(result.ratio()), result.ratio() >= TARGETS[name]) if result.flink else "",
            str(TARGETS[name]), str(min(run.checkpoints for run in result.flow)), held(str(peak), peak <= bound),
            str(bound)]


def measure(bench: Bench) -> str:
    workloads = bench.chosen(WORKLOADS)
    build("flow-bench", "limit")
    results = {name: compare(bench, workload) for name, workload in workloads.items()}
    rows = [row(name, result) for name, result in results.items()]
    if bench.flink and len(results) == len(WORKLOADS):
        mean = statistics.geometric_mean(result.ratio() for result in results.values())
        rows.append(["geometric mean", *[""] * 4, held(figure(mean), mean >= MEAN_TARGET), str(MEAN_TARGET), *[""] * 3])
    heads = ["Million events a second", "flow", "Plain loop", "Flink, warm", "flow / loop", "flow / Flink", "Target",
             "Checkpoints", "Peak MB", "Bound MB"]
    return table(heads, rows)
