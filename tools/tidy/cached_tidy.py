"""Runs clang-tidy on the translation units that are, or include, the files named. tools/lint calls it.

A pass is remembered under a hash of all that decides it: the tool, its settings, the compile flags, and the contents
of the unit and of its headers. The checkout's path is left out, so that every checkout shares one cache.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

SCRIPT = Path(__file__).resolve()
ROOT = SCRIPT.parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "flow" / "clang-tidy"
CACHE_SECONDS = 30 * 24 * 3600
TIDY = "clang-tidy-22"
PLUGIN = ROOT / "build" / "tools" / "tidy" / "libskip_system_headers.so"
PLUGIN_SOURCE = SCRIPT.with_name("skip_system_headers.cpp")
COMMON_HEADERS = SCRIPT.with_name("common_headers.h")
# Without these, CI and developers share their passes, and all units one precompiled header.
DROPPED_FLAGS = ("-Werror", "-Wno-maybe-uninitialized", "-O", "-march", "-pthread")
FINDING_START = re.compile(r"^(?=(?:\S.*:\d+:\d+: )?(?:fatal error|error|warning): )", re.MULTILINE)


@dataclass
class Unit:
    source: Path
    # One for each target that compiles the source.
    commands: list[list[str]]
    # The source and every header that it includes; empty if they could not all be found.
    inputs: set[str]

    @property
    def name(self) -> str:
        return os.path.relpath(self.source, ROOT)


def load_units(database: Path, jobs: int) -> list[Unit]:
    """Reads CMake's compile commands, and leaves in `database` the form of them that clang's tools are to use."""
    entries = json.loads((ROOT / "build" / "compile_commands.json").read_text())
    units: dict[str, Unit] = {}
    for entry in entries:
        entry["arguments"] = [word for word in shlex.split(entry.pop("command"))
                              if not word.startswith(DROPPED_FLAGS)]
        unit = units.setdefault(entry["file"], Unit(Path(entry["file"]).resolve(), [], set()))
        unit.commands.append(entry["arguments"])
    database.write_text(json.dumps(entries))

    # A unit that cannot be scanned is absent from the answer. clang-tidy then runs on it, and says what is wrong.
    scan = subprocess.run(
        ["clang-scan-deps-22", f"--compilation-database={database}", "--format=experimental-full", "-j", str(jobs)],
        capture_output=True, text=True)
    if not scan.stdout:
        sys.exit(f"clang-scan-deps-22 failed:\n{scan.stderr}")
    for scanned in json.loads(scan.stdout)["translation-units"]:
        for command in scanned["commands"]:
            units[command["input-file"]].inputs.update(map(real_path, command["file-deps"]))
    return list(units.values())


@functools.cache
def real_path(path: str) -> str:
    return os.path.realpath(path)


@functools.cache
def tool_version() -> str:
    version = subprocess.run([TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    return re.sub(r".*Host CPU.*", "", version)


@functools.cache
def content_hash(path: str, _modified: int) -> str:
    """The time of the last change is a parameter so that a file which is edited during the run is read again."""
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def cache_entry(unit: Unit) -> Path:
    folders = {folder for path in unit.inputs if path.startswith(f"{ROOT}/") for folder in Path(path).parents}
    settings = [folder / ".clang-tidy" for folder in folders if folder.is_relative_to(ROOT)]
    files = unit.inputs | {str(path) for path in [SCRIPT, PLUGIN_SOURCE, COMMON_HEADERS, *settings] if path.exists()}
    lines = [tool_version(), *(word for command in unit.commands for word in command)]
    lines += sorted(f"{path.removeprefix(str(ROOT))} {content_hash(path, os.stat(path).st_mtime_ns)}" for path in files)
    return CACHE / hashlib.sha256("\n".join(lines).replace(str(ROOT), "").encode()).hexdigest()


def passed_before(unit: Unit) -> bool:
    entry = cache_entry(unit)
    if not entry.exists():
        return False
    entry.touch()
    return True


def run_tidy(unit: Unit, database: Path) -> list[str]:
    """Returns the findings, each with its excerpt and notes. Only a pass has none."""
    entry = cache_entry(unit)
    precompiled = [] if unit.source == PLUGIN_SOURCE else ["-include-pch", str(database.with_suffix(".pch"))]
    result = subprocess.run([TIDY, f"--load={PLUGIN}", "--quiet", "-p", str(database.parent), str(unit.source),
                             *(f"--extra-arg={word}" for word in precompiled)],
                            capture_output=True, text=True, errors="replace")
    findings = [finding for finding in FINDING_START.split(result.stdout) if finding.strip()]
    if findings:
        return findings
    # clang-tidy reports settings that it cannot read, but then passes with its default checks.
    if result.returncode != 0 or "Error parsing" in result.stderr:
        return [result.stderr or f"{unit.name}: clang-tidy ended with status {result.returncode}\n"]
    if unit.inputs and cache_entry(unit) == entry:
        entry.touch()
    return []


def check(units: list[Unit], database: Path, jobs: int) -> int:
    """Prints each finding once, however many units include its header. Returns the number of units that failed."""
    if units:
        subprocess.run(["clang++-22", "-std=c++23", "-DNDEBUG", "-fpch-instantiate-templates", "-x", "c++-header",
                        COMMON_HEADERS, "-o", database.with_suffix(".pch")], check=True)
    printed: set[str] = set()
    failures = 0
    pool = ThreadPoolExecutor(jobs)
    try:
        runs = {pool.submit(run_tidy, unit, database): unit for unit in units}
        for done, run in enumerate(as_completed(runs), 1):
            findings = run.result()
            failures += bool(findings)
            print(f"[{done}/{len(units)}] {runs[run].name}{' FAILED' if findings else ''}", flush=True)
            for finding in findings:
                headline = finding.partition("\n")[0]
                if headline not in printed:
                    printed.add(headline)
                    print(finding.replace(f"{ROOT}/", "").rstrip(), flush=True)
    finally:
        # Or Ctrl-C would wait for the whole queue.
        pool.shutdown(cancel_futures=True)
    return failures


def forget_unused_passes() -> None:
    for entry in CACHE.iterdir():
        if entry.stat().st_mtime < time.time() - CACHE_SECONDS:
            entry.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", nargs="+", type=real_path)
    arguments = parser.parse_args()
    files = set(arguments.files)
    CACHE.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "compile_commands.json"
        units = [unit for unit in load_units(database, arguments.jobs) if not unit.inputs or unit.inputs & files]
        for path in sorted(files.difference(*(unit.inputs | {str(unit.source)} for unit in units))):
            print(f"{os.path.relpath(path, ROOT)}: not compiled by CMake, so checked for formatting only")
        pending = [unit for unit in units if not passed_before(unit)]
        failures = check(pending, database, arguments.jobs)

    forget_unused_passes()
    print(f"clang-tidy: {len(units)} unit(s), {len(units) - len(pending)} cached, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
