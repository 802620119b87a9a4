"""Each script of ../sql/cases, and the file workloads, through `flow sql`, and on Flink."""

import collections
import contextlib
import dataclasses
import functools
import hashlib
import pathlib
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator

from . import scaling
from .bench import Bench, totals_digest
from .commands import BIN, Failure, Report, build, output_of, scratch
from .flink import Flink
from .runs import Run, warmed
from .sql_inputs import SCRIPTS, TABLES, Shape, bring_into_memory, files_of, filled
from .workloads import Files

# Runs the script in that file, leaves what it prints in FILE.out, and gives its `seconds` and `peak_rss_mb`.
Engine = Callable[[pathlib.Path], Report]


def on_flow(script: pathlib.Path) -> Report:
    peak = script.with_name("peak")
    start = time.perf_counter()
    printed = output_of("time", "--format=%M", "--output", peak, BIN / "flow", "sql", "-f", script,
                        "--state-dir", script.with_name("state"))
    seconds = time.perf_counter() - start
    pathlib.Path(f"{script}.out").write_text(printed)
    return {"seconds": seconds, "peak_rss_mb": int(peak.read_text()) // 1024}


@contextlib.contextmanager
def one_jvm(bench: Bench) -> Iterator[Engine]:
    """Flink. It starts with the first script, and is warm from then on."""
    with contextlib.ExitStack() as stack:
        @functools.cache
        def jvm() -> subprocess.Popen[str]:
            assert bench.flink
            folder = stack.enter_context(scratch(bench.folder))
            return stack.enter_context(subprocess.Popen([*bench.flink.java(folder), "Scripts", folder], text=True,
                                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE))

        def run(script: pathlib.Path) -> Report:
            print(script, file=jvm().stdin, flush=True)
            if answer := next(iter(jvm().stdout or []), None):
                return {"seconds": float(answer), "peak_rss_mb": 0}
            raise Failure(f"Flink failed on this script:\n{script.read_text()}")

        yield run


def with_rate(report: Report, events: int) -> Report:
    return report | {"events": events, "events_per_second": events / report["seconds"]}


def digest(printed: Iterable[str], written: Iterable[str]) -> Report:
    """Of the table that the printed changes leave, such as `2> -U[1, 5]`, and of the written lines."""
    table = collections.Counter(written)
    for line in printed:
        change, _, row = line.partition("[")
        table[row] += 1 if "+" in change else -1
    rows = sorted(entry for entry in table.items() if entry[1] != 0)
    return {"rows": sum(table.values()), "checksum": hashlib.sha256(repr(rows).encode()).hexdigest()[:16]}


@dataclasses.dataclass(frozen=True)
class Script:
    """Timed runs discard their rows. The engines are compared on the smaller input, in a run that prints them."""

    name: str
    text: str
    shape: Shape
    jvm: Engine

    def case(self) -> scaling.Case:
        return scaling.Case(self.shape.rows // 10, self.flow, self.flink)

    def flow(self, bench: Bench, events: int) -> Run:
        return Run.of("flow", self._measure(bench, on_flow, events))

    def flink(self, bench: Bench, flink: Flink, events: int) -> Run:
        def run(rows: int) -> Run:
            job = self.whole(bench, rows, "blackhole", pathlib.Path())
            return Run.of("Flink", flink.recorded(self.name, lambda: self._measure(bench, self.jvm, rows), job))

        small = run(events)
        return dataclasses.replace(small, rate=warmed(small, run(self.shape.rows)).rate)

    def _measure(self, bench: Bench, engine: Engine, rows: int) -> Report:
        found = {"rows": 0, "checksum": ""}
        if rows < self.shape.rows:
            with self._run(bench, engine, rows, "print") as (_, folder):
                written = (line for file in folder.glob("output/[!.]*") for line in file.read_text().splitlines())
                found = digest((folder / "script.out").read_text().splitlines(), written)
            if found["rows"] == 0:
                raise Failure(f"{self.name} gave no rows")
        with self._run(bench, engine, rows, "blackhole") as (report, _):
            return with_rate(report | found, rows)

    @contextlib.contextmanager
    def _run(self, bench: Bench, engine: Engine, rows: int, sink: str) -> Iterator[tuple[Report, pathlib.Path]]:
        with scratch(bench.folder) as folder:
            (folder / "script").write_text(self.whole(bench, rows, sink, folder))
            for files in self._inputs(bench, rows).values():
                bring_into_memory(files)
            yield engine(folder / "script"), folder

    def _inputs(self, bench: Bench, rows: int) -> dict[str, pathlib.Path]:
        return {table: files_of(bench, table, self.shape.scaled_to(rows))
                for table in TABLES if re.search(rf"\b{table}\b", self.text)}

    def whole(self, bench: Bench, rows: int, sink: str, folder: pathlib.Path) -> str:
        paths = {table: "unused" for table in TABLES} | self._inputs(bench, rows)
        return filled((SCRIPTS / "tables.sql").read_text() + self.text, parallelism=self.shape.parallelism,
                      delay=self.shape.scaled_to(rows).delay(), sink=f"'connector' = '{sink}'",
                      output=folder / "output", **paths)


def scripts(jvm: Engine) -> list[Script]:
    texts = {file.stem: file.read_text() for file in SCRIPTS.glob("cases/*.sql")}
    return [Script(name, text, Shape.of(text), jvm) for name, text in sorted(texts.items())]


def file_workload(files: Files) -> scaling.Case:
    def flow(bench: Bench, events: int) -> Run:
        orders = bench.orders(files.name, {"events": events, "keys": files.keys})
        bring_into_memory(orders)
        with scratch(bench.folder) as folder:
            text = filled((SCRIPTS / f"{files.name}.sql").read_text(), INPUT=orders, OUTPUT=folder / "output")
            (folder / "script").write_text(f"SET 'parallelism.default' = '2';\n{text}")
            report = with_rate(on_flow(folder / "script"), events)
            return Run.of("flow", report | totals_digest(files.name)(folder / "output"))

    return scaling.Case(files.events // 10, flow, lambda bench, flink, _: files.flink(bench, flink))


def measure(bench: Bench) -> str:
    with one_jvm(bench) as jvm:
        cases = bench.chosen({**{form: file_workload(Files(form)) for form in ("csv", "json")},
                              **{script.name: script.case() for script in scripts(jvm)}})
        build("flow_cli", "limit")
        return scaling.measure(bench, cases)
