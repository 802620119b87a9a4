"""The workloads of README.md, as each engine runs them."""

import dataclasses
import math

from .bench import Bench, repeated, totals_digest
from .commands import ROOT, Flags
from .flink import Flink
from .runs import Run, warmed


@dataclasses.dataclass(frozen=True)
class Generated:
    name: str
    keys: int
    # What takes Flink about 15 s on two cores.
    events: int

    def flow(self, bench: Bench, events: int) -> Run:
        return bench.flow(self.name, self._flags(bench, events))

    def loop(self, bench: Bench, events: int) -> Run:
        return bench.loop(self.name, self._flags(bench, events))

    def flink(self, bench: Bench, flink: Flink) -> Run:
        return flink.run(self.name, {"api": "datastream", **self._flags(bench, self.events)})

    def _flags(self, bench: Bench, events: int) -> Flags:
        return {"events": events, "keys": self.keys, "seed": bench.seed}


@dataclasses.dataclass(frozen=True)
class Files:
    """More events than `events` are the same files several times over."""

    name: str
    keys: int = 10_000
    events: int = 12_000_000

    def flow(self, bench: Bench, events: int) -> Run:
        return bench.flow(self.name, self._input(bench, events), totals_digest(self.name))

    def loop(self, bench: Bench, events: int) -> Run:
        return bench.loop(self.name, self._input(bench, events))

    def flink(self, bench: Bench, flink: Flink) -> Run:
        def run(events: int) -> Run:
            job = {"api": "sql", "script": ROOT / f"tools/bench/sql/{self.name}.sql", "events": events}
            return flink.run(self.name, {**job, "keys": self.keys, **self._input(bench, events)},
                             totals_digest(self.name))

        return warmed(run(self.events // 6), run(self.events))

    def _input(self, bench: Bench, events: int) -> Flags:
        files = bench.orders(self.name, {"events": min(events, self.events), "keys": self.keys})
        return {"input": files if events <= self.events else repeated(files, math.ceil(events / self.events))}


Workload = Generated | Files

WORKLOADS: dict[str, Workload] = {
    "tumbling": Generated("tumbling", 10_000, 200_000_000),
    "sliding": Generated("sliding", 1_000, 90_000_000),
    "sessions": Generated("sessions", 1_000_000, 4_000_000),
    "join": Generated("join", 1_000_000, 5_000_000),
    "keyed-state": Generated("keyed-state", 1_000_000, 30_000_000),
    "strings": Generated("strings", 100_000, 30_000_000),
    "csv": Files("csv"),
    "json": Files("json"),
}
