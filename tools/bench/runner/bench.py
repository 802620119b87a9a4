"""What every table is measured with: the user's choices, the native programs and their inputs."""

import dataclasses
import fnmatch
import functools
import pathlib
import shutil
from collections.abc import Mapping
from typing import TypeVar

from .commands import BIN, Failure, Flags, note, output_of, report_of, scratch, words
from .flink import Digest, Flink
from .runs import Run

Row = TypeVar("Row")


@dataclasses.dataclass(frozen=True)
class Bench:
    folder: pathlib.Path
    flink: Flink | None
    only: list[str]
    repeat: int
    seed: int

    def chosen(self, rows: Mapping[str, Row]) -> dict[str, Row]:
        for pattern in self.only:
            if not fnmatch.filter(rows, pattern):
                raise Failure(f"this table has no row {pattern}. Its rows are: {', '.join(rows)}")
        return {name: row for name, row in rows.items()
                if not self.only or any(fnmatch.fnmatch(name, pattern) for pattern in self.only)}

    def flow(self, workload: str, flags: Flags, digest: Digest | None = None) -> Run:
        with scratch(self.folder) as folder:
            places = {"state-dir": folder / "state", "output": folder / "output"}
            report = report_of(BIN / "flow-bench", workload, *words({**flags, **places}))
            return Run.of("flow", report | (digest(places["output"]) if digest else {}))

    def loop(self, workload: str, flags: Flags) -> Run:
        with scratch(self.folder) as folder:
            return Run.of("loop", report_of(BIN / "limit", workload, *words({**flags, "output": folder})))

    def orders(self, form: str, flags: Flags) -> pathlib.Path:
        """A folder of generated `csv` or `json` files, which is kept for later runs."""
        flags = {"seed": self.seed, **flags}
        folder = self.folder / "inputs" / "-".join([form, *(f"{name}{flags[name]}" for name in sorted(flags))])
        if not folder.exists():
            note(f"  writing {folder}")
            with scratch(folder.parent) as unfinished:
                output_of(BIN / "limit", "generate", form, *words({**flags, "input": unfinished / "orders"}))
                (unfinished / "orders").rename(folder)
        return folder


def repeated(files: pathlib.Path, times: int) -> pathlib.Path:
    """A folder with `times` hard links to each of the files: a long input that still fits in the page cache."""
    folder = files.with_name(f"{files.name}-repeated")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for file in files.iterdir():
        for copy in range(times):
            (folder / f"{copy}-{file.name}").hardlink_to(file)
    return folder


def totals_digest(form: str) -> Digest:
    """For the output of the workloads `csv` and `json`, whichever engine wrote it."""
    return functools.partial(report_of, BIN / "limit", "checksum", form, "--output")
