"""A cluster of real processes for one test, with its own key, folders and port."""

import json
import os
import pathlib
import re
import signal
import subprocess
import tempfile
import time
import unittest

PROGRAMS = pathlib.Path(os.environ["FLOW_BIN_DIR"])
FLOW = PROGRAMS / "flow"
TROUBLED_JOB = PROGRAMS.parent / "tests" / "cluster" / "troubled_job"
DEADLINE_SECONDS = 60


def wait_until(condition, what):
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.01)
    return result


def children_of(process):
    found = []
    for stat in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if int(parent) == process.pid and state != "Z":
            found.append(int(stat.parent.name))
    return found


def is_alive(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def errors_of(process):
    return process.err.read_text(errors="replace")


def committed_lines(folder):
    return sorted(line for path in folder.glob("[!.]*") for line in path.read_text().splitlines())


class ClusterTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.work = self.folder / "work"
        self.work.mkdir()
        self.environment = {**os.environ, "FLOW_KEY_FILE": str(self.folder / "key"),
                            "XDG_STATE_HOME": str(self.folder / "state"), "XDG_CACHE_HOME": str(self.folder / "cache")}
        self.address = None
        self.web_port = 0
        self.task_managers = []
        self.started = 0

    def start(self, *words, cwd=None, **variables):
        """Its standard output and error are in the files `process.out` and `process.err`."""
        self.started += 1
        out, err = (self.folder / f"{self.started}.{name}" for name in ("out", "err"))
        with out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen([str(word) for word in words], cwd=cwd or self.work, stdout=stdout,
                                       stderr=stderr, env={**self.environment, **variables})
        process.out, process.err = out, err
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, code=0):
        """Returns its standard output and error."""
        try:
            process.wait(DEADLINE_SECONDS)
        except subprocess.TimeoutExpired:
            self.fail(f"{process.args} does not end:\n{errors_of(process)}")
        self.assertEqual(process.returncode, code, errors_of(process))
        return process.out.read_text(), errors_of(process)

    def wait_for_words(self, process, pattern):
        def said():
            ended = process.poll() is not None
            found = re.search(pattern, errors_of(process))
            self.assertTrue(found or not ended, errors_of(process))
            return found
        return wait_until(said, pattern)

    def start_job_manager(self, *flags, within=()):
        port = self.address.rpartition(":")[2] if self.address else 0
        self.job_manager = self.start(*within, FLOW, "jobmanager", "--port", port, "--web-port", self.web_port,
                                      "--state-dir", self.folder / "jobmanager", *flags, cwd="/")
        self.address = self.wait_for_words(self.job_manager, r"listening at (\S+),").group(1)

    def start_task_manager(self, *flags, slots=1, within=()):
        process = self.start(*within, FLOW, "taskmanager", "-m", self.address, "--slots", slots, *flags, cwd="/")
        self.wait_for_words(process, "registered")
        self.task_managers.append(process)
        return process

    def start_cluster(self, *flags, task_managers=3, slots=1):
        self.start_job_manager(*flags)
        for _ in range(task_managers):
            self.start_task_manager(slots=slots)

    def flow(self, verb, *words, code=0, **variables):
        return self.finish(self.start(FLOW, *verb.split(), "-m", self.address, *words, **variables), code)

    def submit(self, *flags, program=TROUBLED_JOB, **variables):
        return self.start(program, "-m", self.address, *flags, **variables)

    def id_of(self, client):
        return self.wait_for_words(client, r"submitted as job (\w+)").group(1)

    def workers(self):
        return [pid for task_manager in self.task_managers for pid in children_of(task_manager)]

    def listed(self, job):
        """Its row of `flow list`, with single spaces."""
        return next(" ".join(row.split()) for row in self.flow("list", "--all")[0].splitlines() if row.startswith(job))

    def stop_cleanly(self, process):
        process.send_signal(signal.SIGTERM)
        self.finish(process)

    def assert_counts_are_whole(self, lines):
        """No window of the troubled job is missing, short or repeated. Returns their number."""
        rows = [json.loads(line) for line in lines]
        windows = {row["window_start"] for row in rows}
        self.assertEqual(len({(row["window_start"], row["key"]) for row in rows}), len(rows))
        self.assertEqual(len(rows), 10 * len(windows))
        self.assertEqual({row["value"] for row in rows}, {10})
        minutes, seconds = max(windows).split(":")[1:]
        self.assertEqual(len(windows), round((int(minutes) * 60 + float(seconds)) * 10) + 1)
        return len(windows)
