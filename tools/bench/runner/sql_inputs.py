"""The files that the SQL cases read. ../sql/generate.sql makes their rows."""

import dataclasses
import pathlib
import re
import string

from .bench import Bench
from .commands import BIN, ROOT, note, output_of, scratch

SCRIPTS = ROOT / "tools/bench/sql"
TABLES = ("orders", "payments", "wide_orders")


@dataclasses.dataclass(frozen=True)
class Shape:
    """A case changes these in its first line, as in `-- products=10 hot=0.9`."""

    # Of orders, in the larger of the two runs.
    rows: int = 4_000_000
    users: int = 100_000
    products: int = 10_000
    # The shares of the orders that are for one product, and that come a day late.
    hot: float = 0.0
    late: float = 0.0
    # In milliseconds.
    disorder: int = 512
    # Letters added to each `page`.
    padding: int = 0
    # At least one for each subtask.
    files: int = 0
    parallelism: int = 2

    @staticmethod
    def of(script: str) -> "Shape":
        given = re.findall(r"(\w+)=(\S+)", script.partition("\n")[0]) if script.startswith("--") else []
        return Shape(**{name: type(getattr(Shape, name))(value) for name, value in given})

    def scaled_to(self, rows: int) -> "Shape":
        return dataclasses.replace(self, rows=rows, files=max(self.files * rows // self.rows, self.parallelism))

    def delay(self) -> str:
        """The watermark's. A Flink subtask that reads a second file would drop its rows as late."""
        if self.files > 2:
            return "'30' DAY"
        return "'1' SECOND" if self.disorder <= 1000 else f"'{self.disorder // 60_000 + 1}' MINUTE"


def filled(script: str, **values: object) -> str:
    return string.Template(script).substitute(values)


def files_of(bench: Bench, table: str, shape: Shape) -> pathlib.Path:
    """A folder that is kept for later runs. The rows are dealt out to its files in turn."""
    values = {"table": table, "seed": bench.seed, **dataclasses.asdict(shape)}
    folder = bench.folder / "inputs" / "-".join(map(str, values.values()))
    if not folder.exists():
        note(f"  writing {folder}")
        with scratch(folder.parent) as work:
            script = filled((SCRIPTS / "generate.sql").read_text(), output=work / "whole", **values)
            output_of(BIN / "flow", "sql", "-p", 1, "--checkpoint-interval", "1h", "--state-dir", work, "-e", script)
            (whole,) = (work / "whole").glob("[!.]*")
            (work / "dealt").mkdir()
            output_of("split", f"--number=r/{shape.files}", "--additional-suffix=.csv", whole, f"{work}/dealt/")
            (work / "dealt").rename(folder)
    return folder


def bring_into_memory(folder: pathlib.Path) -> None:
    """Reads the files once, so that a timed run is not the first to."""
    for file in folder.iterdir():
        with file.open("rb") as content:
            while content.read(1 << 20):
                pass
