"""Jobs on a cluster, and the commands that steer them."""

import json
import os
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import unittest

from real_cluster import FLOW, TROUBLED_JOB, ClusterTest, committed_lines, wait_until

ENDLESS = "--rate", 5000, "--checkpoint-interval", "20ms"


class Following(ClusterTest):
    def test_what_a_job_prints_reaches_its_client_and_its_log_and_only_the_client_runs_what_follows_the_job(self):
        self.start_cluster(task_managers=2)
        client = self.submit("--count", 200_000, "-p", 2)
        output, errors = self.finish(client)
        self.assertEqual(self.assert_counts_are_whole(output.splitlines()), 2000)
        self.assertEqual(errors.count("after the job"), 1)
        self.assertIn(output, self.flow("logs", self.id_of(client)[:6])[0])
        self.assertEqual(list(self.work.iterdir()), [])

    def test_an_interrupted_client_stops_its_job_and_the_same_command_resumes_it(self):
        self.start_cluster(task_managers=1)
        client = self.submit("--output", "out", "--count", 10_000, *ENDLESS)
        wait_until(lambda: committed_lines(self.work / "out"), "output")
        self.assertIn("already running", self.finish(self.start(*client.args), 1)[1])
        client.send_signal(signal.SIGINT)
        self.assertIn("run it with -s", self.finish(client, 130)[1])
        self.assertIn("resuming from", self.finish(self.start(*client.args))[1])
        self.assertEqual(self.assert_counts_are_whole(committed_lines(self.work / "out")), 100)

    def test_a_slow_client_misses_no_row_when_the_job_manager_is_restarted(self):
        self.start_cluster(task_managers=1)
        client = self.submit("--count", 20_000, "--rate", 10_000, "--checkpoint-interval", "20ms")
        wait_until(client.out.read_text, "output")
        client.send_signal(signal.SIGSTOP)
        self.job_manager.kill()
        self.job_manager.wait()
        self.start_job_manager()
        # Longer than the rest of the job would take.
        with self.assertRaises(subprocess.TimeoutExpired):
            self.job_manager.wait(4)
        client.send_signal(signal.SIGCONT)
        self.assertEqual(self.assert_counts_are_whole(set(self.finish(client)[0].splitlines())), 200)

    def test_a_client_whose_reader_has_gone_cancels_its_job(self):
        self.start_cluster(task_managers=1)
        self.finish(self.start("sh", "-c", f"'{TROUBLED_JOB}' -m {self.address} | head -n 1"))
        wait_until(lambda: "CANCELED" in self.flow("list", "--all")[0], "the cancellation")

    def test_an_sql_script_that_is_too_long_for_a_command_line_gives_its_local_result(self):
        self.start_cluster(task_managers=2)
        (self.work / "in.csv").write_text("".join(f"k{row % 7},{row}\n" for row in range(1000)))
        (self.work / "script.sql").write_text(f"""
            SET 'execution.runtime-mode' = 'batch';
            CREATE TABLE t (k STRING, v INT) WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv');
            SELECT k, SUM(v) FROM t WHERE k <> '{"x" * 200_000}' GROUP BY k;""")
        words = "-f", "script.sql", "--format", "csv", "-p", 2
        local = self.finish(self.start(FLOW, "sql", *words))[0].splitlines()
        self.assertIn("k0,71071", local)
        self.assertEqual(sorted(self.flow("sql", *words)[0].splitlines()), sorted(local))


class Commands(ClusterTest):
    def run_detached(self, output, *flags):
        job = self.flow("run", "-d", *flags, TROUBLED_JOB, "--output", output, *ENDLESS)[0].strip()
        self.wait_for_more(output)
        return job

    def wait_for_more(self, output):
        before = len(committed_lines(self.work / output))
        wait_until(lambda: len(committed_lines(self.work / output)) > before, "more output")

    def workers_of(self, job):
        logs = "".join(task_manager.err.read_text() for task_manager in self.task_managers)
        return [int(pid) for pid in re.findall(rf"job {job}, attempt 1, is started as process (\d+)", logs)]

    def test_the_flag_for_the_job_manager_wins_over_the_variable(self):
        self.start_job_manager()
        for verb in ("list", "cluster status"):
            self.flow(verb, FLOW_JOBMANAGER="not an address")
        self.finish(self.start(FLOW, "list", FLOW_JOBMANAGER=self.address))

    def test_a_job_that_waits_for_slots_can_be_rescaled_to_fit(self):
        self.start_cluster(task_managers=1)
        client = self.submit("--count", 100, "-p", 8)
        self.flow("rescale", self.id_of(client), 1)
        self.finish(client)

    def test_a_stop_waits_for_a_restart_and_outlasts_the_job_manager(self):
        self.start_cluster(task_managers=1)
        job = self.run_detached("out")
        self.stop_cleanly(self.task_managers.pop())
        wait_until(lambda: "RESTARTING" in self.listed(job), "the restart")
        self.start(FLOW, "stop", "-m", self.address, job)
        self.wait_for_words(self.job_manager, "asked to stop")
        self.stop_cleanly(self.job_manager)
        self.start_job_manager()
        self.start_task_manager()
        self.wait_for_words(self.job_manager, "STOPPED with the savepoint")

    def test_jobs_share_a_cluster_and_one_that_lacks_slots_says_so_and_waits(self):
        self.start_cluster()
        first, second = self.run_detached("a", "-p", 2), self.run_detached("b")
        self.assertIn("could mean several jobs", self.flow("cancel", "troubled_job", code=1)[1])
        third = self.submit("--count", 1000, "-p", 2)
        self.wait_for_words(third, "needs 2 slots, and 0 are free")
        os.kill(self.workers_of(first)[0], signal.SIGKILL)
        wait_until(lambda: "RUNNING 2 1 " in self.listed(first), "the first job to have its slots again")
        self.assertIn("CANCELED", self.flow("cancel", first)[1])
        self.assertEqual(self.assert_counts_are_whole(self.finish(third)[0].splitlines()), 10)
        self.assertIn("RUNNING 1 0 ", self.listed(second))
        self.assertNotIn(first, self.flow("list")[0])
        self.assertIn("already ended: it is CANCELED", self.flow("cancel", first, code=1)[1])
        self.assertIn('no job "nothing"', self.flow("logs", "nothing", code=1)[1])

    def test_a_job_goes_on_after_a_savepoint_and_a_drain_fires_its_open_windows(self):
        self.start_cluster(task_managers=2)
        job = self.run_detached("out", "-p", 2)
        savepoint = pathlib.Path(self.flow("savepoint", job, "kept")[0].strip())
        self.assertEqual(savepoint.parent, self.work / "kept")
        self.assertIn("window", self.finish(self.start(FLOW, "inspect", savepoint))[0])
        self.wait_for_more("out")

        last = self.flow("stop", "--drain", job)[0].strip()
        self.assertIn("FINISHED", self.listed(job))
        counted = sum(json.loads(line)["value"] for line in committed_lines(self.work / "out"))
        self.assertRegex(self.finish(self.start(FLOW, "inspect", last))[0], rf"read +{counted}\n")

    def test_a_job_takes_back_its_slots_when_a_task_manager_returns(self):
        self.start_cluster(task_managers=2)
        job = self.run_detached("out", "-p", 2)
        self.stop_cleanly(self.task_managers.pop())
        wait_until(lambda: "RUNNING 1 of 2" in self.listed(job), "the restart")
        self.start_task_manager()
        wait_until(lambda: "RUNNING 2 " in self.listed(job), "the rescale")
        self.wait_for_more("out")
        self.flow("stop", job)
        self.assert_counts_are_whole(committed_lines(self.work / "out"))

    def test_a_job_manager_that_is_started_again_knows_what_has_ended_and_resumes_the_rest_as_it_was_rescaled(self):
        self.start_cluster(task_managers=2)
        ended = self.run_detached("a")
        self.flow("cancel", ended)
        job = self.run_detached("b")
        self.flow("rescale", job, 2)
        self.stop_cleanly(self.job_manager)
        self.start_job_manager()
        wait_until(lambda: "RUNNING 2 " in self.listed(job), "the recovery")
        self.assertIn("CANCELED", self.listed(ended))
        self.wait_for_more("b")
        self.flow("stop", job)
        self.assert_counts_are_whole(committed_lines(self.work / "b"))

    def test_only_the_newest_jobs_and_executables_are_kept_and_no_descriptor_is(self):
        self.start_cluster(task_managers=1)
        program = pathlib.Path(shutil.copy(TROUBLED_JOB, self.work))
        servers = self.job_manager, self.task_managers[0]

        def descriptors():
            return [len(os.listdir(f"/proc/{server.pid}/fd")) for server in servers]

        before = descriptors()
        for number in range(55):
            if number < 12:
                with program.open("ab") as file:
                    file.write(b"changed")
            self.finish(self.submit("--count", 1, program=program))
        self.assertEqual(len(self.flow("list", "--all")[0].splitlines()), 1 + 50)
        self.assertEqual(len(list(self.folder.glob("jobmanager/jobs/*"))), 2 * 50)
        for cache in ("jobmanager", "cache/flow"):
            self.assertLessEqual(len(list(self.folder.glob(cache + "/executables/*"))), 9)
        wait_until(lambda: descriptors() == before and not self.workers(), "descriptors to be closed")

    def test_a_cluster_on_this_machine_is_started_shown_and_stopped(self):
        with socket.create_server(("127.0.0.1", 0)) as reserved:
            self.address = f"localhost:{reserved.getsockname()[1]}"
            self.assertIn("Address already in use", self.flow("cluster start", code=1)[1])
        self.addCleanup(self.flow, "cluster stop")
        self.assertEqual(self.flow("cluster start", "--slots", 3)[0].count("127.0.0.1/"), 2)
        self.assertIn("already running", self.flow("cluster start", code=1)[1])
        self.finish(self.submit("--count", 10, "-p", 6))
        self.assertIn("running 0 jobs", self.flow("cluster status")[0])
        self.flow("cluster stop")
        self.assertIn("cannot reach the JobManager", self.flow("cluster status", code=1)[1])

    def test_a_server_takes_its_flags_from_a_config_file(self):
        self.start_job_manager()
        config = self.folder / "flow.toml"
        config.write_text(f'jobmanager = "{self.address}"\nslots = 7\n')
        self.wait_for_words(self.start(FLOW, "taskmanager", "--config", config), "registered")
        self.assertRegex(self.flow("cluster status")[0], r"127.0.0.1/\w+ +7 +7 ")
        config.write_text("slot = 7\n")
        self.assertIn("slot", self.finish(self.start(FLOW, "taskmanager", "--config", config), 2)[1])


class Troubles(ClusterTest):
    def test_a_crash_is_reported_with_its_signal_and_last_words_and_harms_no_other_job(self):
        self.start_cluster(slots=2)
        other = self.submit("--output", "out", "-p", 3, *ENDLESS)
        errors = self.finish(self.submit("--trouble", "crash", "-p", 3), 1)[1]
        self.assertRegex(errors, r"error: the worker at \S+ was ended by signal 11 \(SIGSEGV.*\n.*\n +about to crash")
        self.assertIn("RUNNING 3 0 ", self.listed(self.id_of(other)))

    def test_an_exception_gives_the_error_of_a_local_run(self):
        self.start_cluster(task_managers=2)
        local = self.finish(self.start(TROUBLED_JOB, "--trouble", "throw"), 1)[1]
        remote = self.finish(self.submit("--trouble", "throw", "-p", 2), 1)[1]
        self.assertEqual(remote[remote.index("error:"):], local[local.index("error:"):])

    def test_an_endless_loop_ends_its_worker_and_is_named(self):
        self.start_cluster(task_managers=1)
        errors = self.finish(self.submit("--trouble", "spin", "--longest-call", "1s"), 1)[1]
        self.assertRegex(errors, r'(?s)error: the worker.*SIGABRT.*"check" has not returned from one call')
        self.finish(self.submit("--count", 10))

    def test_a_job_in_an_endless_loop_can_be_canceled(self):
        self.start_cluster(task_managers=1)
        client = self.submit("--trouble", "spin", "--rate", 500)
        wait_until(client.out.read_text, "the window before the loop")
        [worker] = self.workers()
        wait_until(lambda: int(pathlib.Path(f"/proc/{worker}/stat").read_text().split()[13]) > 30, "the loop")
        self.flow("cancel", self.id_of(client))
        self.assertIn("was canceled", self.finish(client, 1)[1])
        self.assertEqual(self.workers(), [])

    def test_a_worker_that_stays_suspended_is_replaced(self):
        self.start_cluster(task_managers=1)
        client = self.submit("--output", "out", "--count", 10_000, *ENDLESS)
        os.kill(wait_until(self.workers, "the worker")[0], signal.SIGSTOP)
        self.assertIn("was suspended", self.finish(client)[1])
        self.assertEqual(self.assert_counts_are_whole(committed_lines(self.work / "out")), 100)

    def test_a_graph_that_differs_on_the_worker_is_named(self):
        self.start_cluster(task_managers=1)
        errors = self.finish(self.submit(NAME_OF_CHECK="other"), 1)[1]
        self.assertIn('differs from the client\'s at "other"', errors)

    def test_a_library_that_the_worker_lacks_is_named(self):
        self.start_cluster(task_managers=1)
        (self.work / "lib").mkdir()
        libraries = subprocess.check_output(["ldd", TROUBLED_JOB], text=True).splitlines()
        name, _, path = next(line for line in libraries if "libcctz" in line).split()[:3]
        renamed = name.replace("cctz", "mine")
        shutil.copy(path, self.work / "lib" / renamed)
        program = pathlib.Path(shutil.copy(TROUBLED_JOB, self.work))
        program.write_bytes(program.read_bytes().replace(name.encode(), renamed.encode()))
        errors = self.finish(self.submit(program=program, LD_LIBRARY_PATH=str(self.work / "lib")), 1)[1]
        self.assertRegex(errors, rf"(?s)error: the worker.*before it could run the job.*shared libraries: {renamed}")

    def test_a_folder_that_another_machine_does_not_see_is_named(self):
        # Each process finds something else under /proc/self.
        self.start_cluster(task_managers=1)
        errors = self.finish(self.submit("--state-dir", "/proc/self/cwd/state"), 1)[1]
        self.assertIn("the JobManager does not see the job's state folder", errors)
        shared = self.start("sh", "-c", f"exec '{TROUBLED_JOB}' -m {self.address} --output /proc/self/fd/9/out 9<.")
        errors = self.finish(shared, 1)[1]
        self.assertIn("does not see the output folder", errors)
        self.assertEqual([path.name for path in self.work.rglob("*") if path.is_file()], [])

    def test_a_job_that_needs_its_own_memory_or_input_is_refused(self):
        self.start_job_manager()
        self.assertIn("is tied to this process", self.finish(self.submit("--trouble", "collect"), 1)[1])
        piped = self.submit("/dev/stdin", "out", program=FLOW.with_name("order_totals"))
        self.assertIn("is tied to this process", self.finish(piped, 1)[1])


if __name__ == "__main__":
    unittest.main()
