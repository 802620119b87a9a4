"""The C++ API on inputs and with features that the headline table leaves out."""

from . import scaling
from .bench import Bench
from .commands import build
from .flink import Flink
from .runs import Run
from .scaling import Case


def generated(workload: str, events: int, **flags: object) -> Case:
    def flow(bench: Bench, events: int) -> Run:
        return bench.flow(workload, {"events": events, "seed": bench.seed, **flags})

    def flink(bench: Bench, flink: Flink, events: int) -> Run:
        return flink.run(workload, {"api": "datastream", "events": events, "seed": bench.seed, **flags})

    return Case(events, flow, flink)


CASES = {
    "tumbling-10-keys": generated("tumbling", 100_000_000, keys=10),
    "tumbling-10M-keys": generated("tumbling", 10_000_000, keys=10_000_000),
}


def measure_cpp(bench: Bench) -> str:
    cases = bench.chosen(CASES)
    build("flow-bench", "limit")
    return scaling.measure(bench, cases)
