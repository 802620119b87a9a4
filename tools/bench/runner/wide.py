"""The C++ API on inputs and with features that the headline table leaves out."""

import dataclasses

from . import scaling
from .bench import Bench, totals_digest
from .cluster import two_task_managers
from .commands import BIN, ROOT, Failure, build, report_of, scratch, words
from .flink import Flink
from .runs import Run, warmed
from .scaling import Case


def generated(workload: str, millions: float, keys: int, exact: bool = True, **flags: int) -> Case:
    """`millions` of events is the larger size, which takes Flink about 10 s."""
    def flow(bench: Bench, events: int) -> Run:
        return bench.flow(workload, {"events": events, "keys": keys, "seed": bench.seed, **flags})

    def flink(bench: Bench, flink: Flink, events: int) -> Run:
        job = {"api": "datastream", "events": 10 * events, "keys": keys, "seed": bench.seed}
        return flink.run(workload, {**job, **flags})

    return Case(round(millions * 100_000), flow, flink, exact)


def on_cluster(workload: str, millions: float, keys: int) -> Case:
    """Flink stays in one process. flow's checksums stay in its workers, so only the number of rows is checked."""
    def flow(bench: Bench, events: int) -> Run:
        flags = {"events": events, "keys": keys, "seed": bench.seed}
        with scratch(bench.folder) as folder, two_task_managers(folder) as address:
            report = report_of(BIN / "flow-bench", workload, *words({**flags, "jobmanager": address}))
        if report["written"] != (rows := bench.loop(workload, flags).rows):
            raise Failure(f"{workload} gave {report['written']} rows on the cluster, and the loop {rows}")
        return Run.of("flow", report | {"rows": report["written"], "peak_rss_mb": 0})

    return dataclasses.replace(generated(workload, millions, keys, exact=False), flow=flow)


def small_files() -> Case:
    """1,000 and 10,000 files of 100 rows."""
    def flags(bench: Bench, events: int) -> dict[str, object]:
        return {"input": bench.orders("csv", {"events": events, "keys": 10_000, "files": events // 100})}

    def flow(bench: Bench, events: int) -> Run:
        return bench.flow("csv", flags(bench, events), totals_digest("csv"))

    def flink(bench: Bench, flink: Flink, events: int) -> Run:
        job = {"api": "sql", "script": ROOT / "tools/bench/sql/csv.sql"}
        return warmed(*(flink.run("csv", {**job, "events": size, **flags(bench, size)}, totals_digest("csv"))
                        for size in (events, 10 * events)))

    return Case(100_000, flow, flink)


CASES = {
    "tumbling-10-keys": generated("tumbling", 200, 10),
    "tumbling-10M-keys": generated("tumbling", 20, 10_000_000),
    "tumbling-hot-key": generated("tumbling", 150, 10_000, hot=50),
    "tumbling-disorder": generated("tumbling", 60, 10_000, disorder=600_000),
    "tumbling-late": generated("tumbling", 150, 10_000, exact=False, late=5),
    "tumbling-lateness": generated("tumbling", 120, 10_000, exact=False, late=5, lateness=120_000),
    "tumbling-p1": generated("tumbling", 150, 10_000, parallelism=1),
    "tumbling-p16": generated("tumbling", 120, 10_000, parallelism=16),
    "sliding-100k-keys": generated("sliding", 2, 100_000),
    "sliding-disorder": generated("sliding", 40, 1_000, disorder=600_000),
    "sliding-lateness": generated("sliding", 1, 1_000, exact=False, late=5, lateness=120_000, rate=1_000),
    "sessions-10-keys": generated("sessions", 30, 10),
    "sessions-10M-keys": generated("sessions", 3, 10_000_000),
    "sessions-hot-key": generated("sessions", 5, 1_000_000, hot=50),
    "sessions-disorder": generated("sessions", 3, 100_000, disorder=600_000),
    "keyed-state-10-keys": generated("keyed-state", 100, 10),
    "keyed-state-10M-keys": generated("keyed-state", 12, 10_000_000),
    "keyed-state-hot-key": generated("keyed-state", 30, 1_000_000, hot=50),
    "keyed-state-disorder": generated("keyed-state", 12, 1_000_000, disorder=600_000),
    "keyed-state-p1": generated("keyed-state", 20, 1_000_000, parallelism=1),
    "keyed-state-p16": generated("keyed-state", 20, 1_000_000, parallelism=16),
    "strings-10-keys": generated("strings", 80, 10),
    "strings-10M-keys": generated("strings", 6, 10_000_000),
    "strings-500-bytes": generated("strings", 8, 100_000, prefix=480),
    "wide-rows": generated("wide-rows", 10, 100_000),
    "early-firings": generated("early-firings", 25, 100_000, exact=False),
    "count-windows": generated("count-windows", 30, 100_000),
    "running-sums": generated("running-sums", 80, 100_000),
    # A fast engine passes each of the 7.8 million users once, and a slow one nearly all 15 million events.
    "ttl": dataclasses.replace(generated("ttl", 15, 10_000_000, exact=False), spread=1.95),
    "interval-join": generated("interval-join", 5, 1_000_000),
    "tumbling-cluster": on_cluster("tumbling", 200, 10_000),
    "keyed-state-cluster": on_cluster("keyed-state", 30, 1_000_000),
    "small-files": small_files(),
}


def measure_cpp(bench: Bench) -> str:
    cases = bench.chosen(CASES)
    build("flow-bench", "limit", *(["flow_cli"] if any(name.endswith("cluster") for name in cases) else []))
    return scaling.measure(bench, cases)
