"""`flow doctor`, and what a stalled job says by itself."""

import unittest

from real_cluster import TROUBLED_JOB, ClusterTest, wait_until

FROZEN = "timestamps have not moved past 1970-01-01 00:00:00.150"


class Doctor(ClusterTest):
    def test_a_stalled_job_is_diagnosed_wherever_it_runs_and_a_healthy_one_is_not(self):
        self.start_cluster(task_managers=1, slots=2)
        healthy = self.submit("--rate", 100, "--output", "healthy")
        stalled = self.submit("--rate", 1000, "--trouble", "freeze")
        local = self.start(TROUBLED_JOB, "--rate", 1000, "--trouble", "freeze")
        self.wait_for_words(stalled, FROZEN)
        self.wait_for_words(local, FROZEN)
        self.assertIn(FROZEN, self.flow("doctor", self.id_of(stalled))[0])
        self.assertIn("Nothing is wrong", self.flow("doctor", self.id_of(healthy))[0])
        self.assertNotIn("warning", healthy.err.read_text())

    def test_a_failed_job_is_explained_until_the_job_manager_starts_again(self):
        self.start_cluster(task_managers=1)
        client = self.submit("--trouble", "throw", "--count", 1000)
        self.finish(client, 1)
        self.assertIn('error: "check" failed: no such number', self.flow("doctor", self.id_of(client))[0])
        self.stop_cleanly(self.job_manager)
        self.start_job_manager()
        wait_until(lambda: self.id_of(client) in self.flow("list", "--all")[0], "the stored job")
        self.assertIn("`flow logs`", self.flow("doctor", self.id_of(client), code=1)[1])


if __name__ == "__main__":
    unittest.main()
