"""An endless job on three TaskManagers, with a random kill every minute. It takes half an hour, so ctest leaves it out.

usage: FLOW_BIN_DIR=$PWD/build/bin python3 -B tests/cluster/soak.py
"""

import contextlib
import os
import pathlib
import random
import signal
import time
import unittest

from real_cluster import ClusterTest, committed_lines, wait_until

ROUNDS = 30
ROUND_SECONDS = 60
RECORDS_A_SECOND = 1000
# How much more the last third of the run may take than the middle one. The first fills the bounded histories.
SLACK = {"KiB": 1024, "descriptors": 2, "KiB on disk": 64, "unfinished files": 3}


def resident_kib(pid):
    return int(pathlib.Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 10


def kib_below(folder):
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                size += os.stat(os.path.join(parent, name)).st_size
    return size >> 10


class Soak(ClusterTest):
    def kill(self, what, choose):
        if what == "worker":
            return os.kill(choose(self.workers()), signal.SIGKILL)
        # The first TaskManager is spared, since a new process would hide a leak.
        process = self.job_manager if what == "JobManager" else choose(self.task_managers[1:])
        process.kill()
        process.wait()
        if what == "JobManager":
            return self.start_job_manager()
        self.task_managers.remove(process)
        return self.start_task_manager()

    def usage(self):
        workers = wait_until(lambda: len(found := self.workers()) == 3 and found, "three workers")
        processes = {"JobManager": [self.job_manager.pid], "TaskManager": [self.task_managers[0].pid],
                     "worker": workers}
        found = {("state", "KiB on disk"): sum(kib_below(self.folder / name) for name in ("work/.flow", "jobmanager")),
                 ("cache", "KiB on disk"): kib_below(self.folder / "cache"),
                 ("output", "unfinished files"): len(list(self.work.glob("out/.*")))}
        for name, pids in processes.items():
            found[name, "KiB"] = max(map(resident_kib, pids))
            found[name, "descriptors"] = max(len(os.listdir(f"/proc/{pid}/fd")) for pid in pids)
        return found

    def test_the_output_is_whole_and_nothing_grows(self):
        self.start_cluster()
        client = self.submit("--output", "out", "--rate", RECORDS_A_SECOND, "-p", 3)
        choose = random.Random(1).choice
        history = []
        for number in range(ROUNDS):
            files = len(list(self.work.glob("out/[!.]*")))
            time.sleep(ROUND_SECONDS)
            self.assertGreater(len(list(self.work.glob("out/[!.]*"))), files, "nothing was committed")
            history.append(self.usage())
            what = choose(["worker", "TaskManager", *["JobManager"] * (number < ROUNDS // 3)])
            print(f"round {number + 1}: killing a {what} at", *history[-1].values(), flush=True)
            self.kill(what, choose)

        self.flow("stop", self.id_of(client))
        self.finish(client, 143)
        windows = self.assert_counts_are_whole(committed_lines(self.work / "out"))
        print(f"{windows} windows, each whole and once")
        self.assertGreater(windows * 100, 0.7 * ROUNDS * ROUND_SECONDS * RECORDS_A_SECOND)
        for name, unit in history[0]:
            middle, last = (max(usage[name, unit] for usage in history[start:start + ROUNDS // 3])
                            for start in (ROUNDS // 3, 2 * ROUNDS // 3))
            print(f"{name}: at most {middle} {unit} in the middle third, and {last} in the last")
            with self.subTest(name=name, unit=unit):
                self.assertLessEqual(last, middle + SLACK[unit])


if __name__ == "__main__":
    unittest.main()
