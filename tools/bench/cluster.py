#!/usr/bin/env python3
"""Measures a cluster of real processes on this machine: its latency, its recovery, its throughput and what it leaks."""

import os
import pathlib
import re
import signal
import statistics
import subprocess
import tempfile
import time

from runner.cluster import two_task_managers
from runner.commands import BIN

RUNS = 5


def flow(*words: str) -> str:
    return subprocess.run([BIN / "flow", *words], check=True, capture_output=True, text=True).stdout


def relay(*flags: str) -> "subprocess.Popen[str]":
    return subprocess.Popen([BIN / "relay", "-m", os.environ["FLOW_JOBMANAGER"], *flags], stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True)


def wait_for_line(client: "subprocess.Popen[str]", pattern: str) -> None:
    assert client.stdout is not None
    if not any(re.search(pattern, line) for line in iter(client.stdout.readline, "")):
        raise SystemExit(f"the job has ended without a line like {pattern}")


def servers(name: str) -> list[int]:
    return [int(path.read_text()) for path in sorted(pathlib.Path().glob(f"state/flow/*/{name}*.pid"))]


def workers() -> list[int]:
    listing = ["ps", "-o", "pid=", "--ppid", ",".join(map(str, servers("taskmanager")))]
    return [int(pid) for pid in subprocess.run(listing, capture_output=True, text=True).stdout.split()]


def first_result() -> float:
    start = time.monotonic()
    client = relay("--ticks", "--records", "1", "-p", "2")
    wait_for_line(client, r"^\d")
    seconds = time.monotonic() - start
    client.communicate()
    return seconds


def recovery(victim: str) -> float:
    """From the kill to a row that is 50 ms of input further on."""
    client = relay("--ticks", "--records", "1000000", "-p", "2", "--checkpoint-interval", "100ms")
    wait_for_line(client, r"^200$")
    worker = workers()[-1]
    parent = int(pathlib.Path(f"/proc/{worker}/stat").read_text().rpartition(")")[2].split()[1])
    start = time.monotonic()
    os.kill(worker if victim == "worker" else parent, signal.SIGKILL)
    # The dying attempt could not get that far.
    wait_for_line(client, r"^225$")
    seconds = time.monotonic() - start
    client.send_signal(signal.SIGINT)
    client.communicate()
    return seconds


def throughput() -> float:
    """In MB/s. One worker makes the records, and every other record goes to the second."""
    records = 4_000_000
    summary = relay("--records", str(records), "-p", "2").communicate()[0]
    seconds = re.search(r"finished in (\S+) s", summary)
    if seconds is None:
        raise SystemExit(summary)
    return records / 2 * 1000 / 1e6 / float(seconds.group(1))


def footprint() -> str:
    time.sleep(2)
    pids = servers("jobmanager") + servers("taskmanager")
    descriptors = sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids)
    threads = sum(len(os.listdir(f"/proc/{pid}/task")) for pid in pids)
    pages = sum(int(pathlib.Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)
    return f"{len(workers())} workers, {descriptors} descriptors, {threads} threads, {pages * 4096 / 1e6:.1f} MB"


def measure() -> None:
    print(f"submit to first result: {first_result():.3f} s with the upload,",
          f"{statistics.median(first_result() for _ in range(RUNS)):.3f} s without")
    for hundreds in (1, 2, 3):
        for _ in range(100):
            relay("-p", "2").communicate()
        print(f"the servers after {hundreds}00 jobs: {footprint()}")
    print(f"between two workers: {statistics.median(throughput() for _ in range(3)):.0f} MB/s")
    print(f"kill -9 of a worker to new output: {statistics.median(recovery('worker') for _ in range(RUNS)):.3f} s")
    print(f"kill -9 of a TaskManager to new output: {recovery('taskmanager'):.3f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, two_task_managers(pathlib.Path(folder)):
        os.chdir(folder)
        measure()


if __name__ == "__main__":
    main()
