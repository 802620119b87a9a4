"""Builds and runs programs."""

import contextlib
import json
import pathlib
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
BIN = BUILD / "bin"

Flags = Mapping[str, object]
Report = dict[str, Any]


class Failure(Exception):
    """Ends the benchmark with its message."""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def words(flags: Flags) -> list[str]:
    """`{"keys": 10, "batch": True}` as `--keys 10 --batch`."""
    return [word for name, value in flags.items()
            for word in ([f"--{name}"] if value is True else [f"--{name}", str(value)])]


def show(*command: object) -> None:
    """Runs a step of the set-up, whose output is for the user."""
    if subprocess.run([str(word) for word in command], cwd=ROOT, stdout=sys.stderr).returncode != 0:
        raise Failure(f"this failed: {shlex.join(map(str, command))}")


def build(*targets: str) -> None:
    show(ROOT / "tools/build", *targets)


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"{done.stderr}\nthis failed with status {done.returncode}: {shlex.join(done.args)}")
    return done.stdout


def report_of(*command: object) -> Report:
    """The line of JSON with which a benchmark program ends."""
    report: Report = json.loads(output_of(*command).splitlines()[-1])
    return report


@contextlib.contextmanager
def scratch(folder: pathlib.Path) -> Iterator[pathlib.Path]:
    """An empty folder for one run. It is not under /tmp, which may be memory: checkpoints must reach a disk."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix="run-") as name:
        yield pathlib.Path(name)
