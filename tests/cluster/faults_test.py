"""The order example on three TaskManagers gives the local run's output, whatever is done to the cluster."""

import contextlib
import os
import pathlib
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest

from real_cluster import FLOW, PROGRAMS, ClusterTest, children_of, is_alive, wait_until

sys.path.append(str(pathlib.Path(__file__).parents[1] / "examples"))
from recovery_test import committed, write_orders  # noqa: E402


class Orders(ClusterTest):
    @classmethod
    def setUpClass(cls):
        cls.undisturbed = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        write_orders(cls.undisturbed)
        cls.summary = subprocess.run([PROGRAMS / "order_totals", "orders.csv", "out"], cwd=cls.undisturbed, check=True,
                                     capture_output=True, text=True).stderr
        cls.expected = committed(cls.undisturbed / "out")

    def setUp(self):
        super().setUp()
        shutil.copy(self.undisturbed / "orders.csv", self.work)

    def submit_orders(self, *flags, parallelism=3, within=()):
        return self.start(*within, PROGRAMS / "order_totals", "orders.csv", "out", "-m", self.address,
                          "-p", parallelism, "--checkpoint-interval", "10ms", *flags)

    def signal_workers(self, workers, number):
        for pid in workers:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def freeze_in_mid_input(self, client, workers=3):
        """Runs the workers a millisecond at a time, and leaves them stopped once some output is committed."""
        running = wait_until(lambda: len(found := self.workers()) == workers and found, "the workers")
        while True:
            self.signal_workers(running, signal.SIGSTOP)
            time.sleep(0.005)
            self.assertIsNone(client.poll(), "the job has ended too soon")
            if any(self.work.glob("out/totals/part-*")):
                return running
            self.signal_workers(running, signal.SIGCONT)
            time.sleep(0.001)

    def assert_ends_undisturbed(self, client):
        errors = self.finish(client)[1]
        output = committed(self.work / "out")
        for name, lines in self.expected.items():
            self.assertEqual(len(output[name]), len(lines), name)
            self.assertTrue(output[name] == lines, name)
        self.assertEqual(errors[errors.index("\n  read"):], self.summary[self.summary.index("\n  read"):])
        self.assertEqual(list(self.work.glob(".flow/*/checkpoints/*/_metadata")), [])
        wait_until(lambda: not self.workers(), "the workers' end")
        return errors


class Faults(Orders):
    def test_without_faults_the_output_and_the_summary_are_those_of_a_local_run(self):
        self.start_cluster()
        self.assert_ends_undisturbed(self.submit_orders())
        self.assertEqual(sorted(path.name for path in self.work.iterdir()), ["orders.csv", "out"])
        for process in self.task_managers:
            self.assertIn("is started as process", process.err.read_text())
            self.stop_cleanly(process)
        self.stop_cleanly(self.job_manager)

    def test_a_killed_worker_costs_one_restart(self):
        self.start_cluster()
        client = self.submit_orders()
        workers = self.freeze_in_mid_input(client)
        os.kill(workers[1], signal.SIGKILL)
        self.wait_for_words(client, "signal 9")
        self.signal_workers(workers, signal.SIGCONT)
        self.assert_ends_undisturbed(client)
        self.assertIn("FINISHED 3 1 ", self.listed(self.id_of(client)))

    def test_the_job_of_a_killed_task_manager_goes_on_with_fewer_slots(self):
        self.start_cluster()
        client = self.submit_orders()
        workers = self.freeze_in_mid_input(client)
        [orphan] = children_of(self.task_managers[0])
        self.task_managers[0].kill()
        wait_until(lambda: not is_alive(orphan), "the end of its worker")
        self.signal_workers(workers, signal.SIGCONT)
        self.assertIn("goes on at parallelism 2", self.assert_ends_undisturbed(client))

    def test_a_restarted_job_manager_recovers_the_job_and_its_client(self):
        self.start_cluster()
        client = self.submit_orders()
        workers = self.freeze_in_mid_input(client)
        self.job_manager.kill()
        self.wait_for_words(client, "connection to the JobManager was lost")
        self.start_job_manager()
        self.signal_workers(workers, signal.SIGCONT)
        self.assert_ends_undisturbed(client)

    def test_a_task_manager_that_was_given_up_does_no_harm_when_it_wakes(self):
        self.start_cluster("--heartbeat-timeout", "3s")
        client = self.submit_orders()
        workers = self.freeze_in_mid_input(client)
        sleeper = self.task_managers[1]
        [zombie] = children_of(sleeper)
        sleeper.send_signal(signal.SIGSTOP)
        self.signal_workers(set(workers) - {zombie}, signal.SIGCONT)
        self.wait_for_words(client, "goes on at parallelism 2")
        os.kill(zombie, signal.SIGCONT)
        sleeper.send_signal(signal.SIGCONT)
        self.wait_for_words(sleeper, r"(?s)given this one up.*registered")
        self.assert_ends_undisturbed(client)

    def test_a_job_does_not_wait_for_a_frozen_machine_that_holds_its_output_folders(self):
        self.start_cluster("--heartbeat-timeout", "3s", task_managers=1)
        client = self.submit_orders(parallelism=1)
        [zombie] = self.freeze_in_mid_input(client, workers=1)
        sleeper = self.task_managers.pop()
        sleeper.send_signal(signal.SIGSTOP)
        self.start_task_manager()
        self.finish(client)
        os.kill(zombie, signal.SIGCONT)
        sleeper.send_signal(signal.SIGCONT)
        wait_until(lambda: not is_alive(zombie), "the end of the woken worker")
        self.assert_ends_undisturbed(client)

    def test_a_rescaled_job_goes_on_from_where_it_was(self):
        self.start_cluster()
        client = self.submit_orders(parallelism=2)
        workers = self.freeze_in_mid_input(client, workers=2)
        job = self.id_of(client)
        self.assertIn("would need 4 slots, and can have 3", self.flow("rescale", job, 4, code=1)[1])
        rescale = self.start(FLOW, "rescale", "-m", self.address, job, 3)
        wait_until(lambda: "2 of 3" in self.listed(job), "the order to rescale")
        self.signal_workers(workers, signal.SIGCONT)
        self.finish(rescale)
        self.assert_ends_undisturbed(client)
        self.assertIn("RUNNING at parallelism 3, attempt 2", self.flow("logs", job)[0])

    def test_a_changed_executable_takes_over_from_a_savepoint(self):
        self.start_cluster()
        client = self.submit_orders()
        workers = self.freeze_in_mid_input(client)
        stop = self.start(FLOW, "stop", "-m", self.address, "order_totals")
        self.wait_for_words(self.job_manager, "asked to stop")
        self.signal_workers(workers, signal.SIGCONT)
        savepoint = self.finish(stop)[0].strip()
        self.assertIn("was stopped after", self.finish(client, 143)[1])

        changed = pathlib.Path(shutil.copy(PROGRAMS / "order_totals", self.work))
        with changed.open("ab") as file:
            file.write(b"version 2")
        self.assertIn("another executable", self.flow("run", "./order_totals", "orders.csv", "out", code=1)[1])
        words = "-p", 2, "-s", savepoint, "./order_totals", "orders.csv", "out"
        self.assert_ends_undisturbed(self.start(FLOW, "run", "-m", self.address, *words))
        self.assertEqual(len(list(self.folder.glob("jobmanager/executables/*"))), 2)


if __name__ == "__main__":
    unittest.main()
