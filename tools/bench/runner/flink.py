"""Installs Flink, compiles the jobs in ../flink, and runs them."""

import functools
import hashlib
import json
import os
import pathlib
import shutil
from collections.abc import Callable

from .commands import ROOT, Failure, Flags, Report, note, report_of, scratch, show, words
from .runs import Run

PACKAGE = "apache-flink-libraries=2.2.0"
JVM_OPTIONS = os.environ.get("JVM_OPTIONS", "-XX:+UseParallelGC -XX:+UseTransparentHugePages -Xms6g -Xmx6g").split()
SOURCES = sorted((ROOT / "tools/bench/flink").glob("*.java"))

# Gives the `rows` and the `checksum` of an output folder.
Digest = Callable[[pathlib.Path], Report]


class Flink:
    def __init__(self, folder: pathlib.Path, reuse: bool) -> None:
        self._folder = folder / "flink"
        self._reuse = reuse

    def run(self, workload: str, flags: Flags, digest: Digest | None = None) -> Run:
        """The flags are Peer.java's. A job that writes files needs a `digest`."""
        return Run.of("Flink", self.report(workload, flags, digest))

    def report(self, workload: str, flags: Flags, digest: Digest | None = None) -> Report:
        def measure() -> Report:
            with scratch(self._folder) as folder:
                places = {"checkpoints": folder / "checkpoints", "output": folder / "output"}
                found = report_of(*self.java(folder), "Peer", workload, *words({**flags, **places}))
                return found | (digest(places["output"]) if digest else {})

        script = pathlib.Path(str(flags["script"])).read_text() if "script" in flags else ""
        return self.recorded(workload, measure, words(flags), script)

    def recorded(self, name: str, measure: Callable[[], Report], *job: object) -> Report:
        """What `measure` gives, or may be reused from an equal `job`."""
        tuning = JVM_OPTIONS, sorted(source.read_text() for source in SOURCES)
        mark = hashlib.sha256(repr((tuning, *job)).encode()).hexdigest()[:16]
        record = self._folder / "results" / f"{name}-{mark}.json"
        if not (self._reuse and record.exists()):
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(json.dumps(measure()))
        report: Report = json.loads(record.read_text())
        return report

    def java(self, temporary: pathlib.Path) -> list[str]:
        """The command, up to the main class."""
        return ["java", *JVM_OPTIONS, f"-Djava.io.tmpdir={temporary}", "-cp", self._class_path]

    @functools.cached_property
    def _class_path(self) -> str:
        jars = f"{self._lib()}/*"
        classes = self._folder / "classes"
        # Written last, so its time is that of the latest complete compilation.
        services = classes / "META-INF/services/org.apache.flink.table.factories.Factory"
        if not services.exists() or any(source.stat().st_mtime > services.stat().st_mtime for source in SOURCES):
            if shutil.which("javac") is None:
                show("bash", "-c", "source tools/setup/packages.sh && install_packages bench")
            services.parent.mkdir(parents=True, exist_ok=True)
            show("env", "javac", "-proc:none", "-cp", jars, "-d", classes, *SOURCES)
            services.write_text("BenchConnector\n")
        return f"{classes}:{jars}"

    def _lib(self) -> pathlib.Path:
        if given := os.environ.get("FLINK_LIB"):
            if not any(pathlib.Path(given).glob("flink-dist-2.2*.jar")):
                raise Failure(f"FLINK_LIB is {given}, which has no flink-dist-2.2*.jar. Name Flink 2.2's lib folder.")
            return pathlib.Path(given).resolve()
        prefix = self._folder / "package"
        if not any(prefix.rglob("flink-dist-*.jar")):
            if shutil.which("micromamba") is None:
                raise Failure("Installing Flink needs micromamba, which is not on the PATH. Install it, or set "
                              "FLINK_LIB to the lib folder of Flink 2.2, or pass `--flink skip`.")
            note(f"Installing {PACKAGE} in {prefix}")
            show("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "--no-deps", PACKAGE)
        return next(prefix.rglob("flink-dist-*.jar")).parent
