"""A cluster whose machines are network namespaces. It needs root, and is reported as skipped without."""

import os
import signal
import subprocess
import sys
import unittest

from faults_test import Orders

SKIPPED = 77
PREFIX = f"flow{os.getpid()}"


def ip(*words):
    subprocess.run(["ip", *words], check=True, capture_output=True)


def within(machine):
    return "ip", "netns", "exec", f"{PREFIX}-{machine}"


def can_make_namespaces():
    try:
        ip("netns", "add", PREFIX)
        ip("netns", "delete", PREFIX)
        return True
    except (OSError, subprocess.CalledProcessError):
        return False


class Partition(Orders):
    def add_machine(self, number):
        """Machine 0 has the bridge, so that nothing is added to the real machine's network."""
        name, hub = f"{PREFIX}-{number}", f"{PREFIX}-0"
        ip("netns", "add", name)
        self.addCleanup(ip, "netns", "delete", name)
        if number == 0:
            ip("-n", hub, "link", "add", "wire", "type", "bridge")
        else:
            ip("-n", hub, "link", "add", f"port{number}", "type", "veth", "peer", "name", "wire", "netns", name)
            ip("-n", hub, "link", "set", f"port{number}", "master", "wire", "up")
        ip("-n", name, "address", "add", f"192.0.2.{number + 1}/24", "dev", "wire")
        for device in ("wire", "lo"):
            ip("-n", name, "link", "set", device, "up")

    def test_a_partition_that_is_made_and_healed_changes_no_output(self):
        for number in range(4):
            self.add_machine(number)
        self.start_job_manager("--bind", "192.0.2.1", "--heartbeat-timeout", "3s", within=within(0))
        for number in range(1, 4):
            self.start_task_manager("--bind", "0.0.0.0", within=within(number))
        client = self.submit_orders(within=within(0))
        workers = self.freeze_in_mid_input(client)

        ip("-n", f"{PREFIX}-0", "link", "set", "port2", "nomaster")
        self.signal_workers(workers, signal.SIGCONT)
        self.wait_for_words(client, "TaskManager at 192.0.2.3/.* was lost")
        ip("-n", f"{PREFIX}-0", "link", "set", "port2", "master", "wire")
        self.wait_for_words(self.task_managers[1], r"(?s)JobManager is lost.*registered")
        self.assert_ends_undisturbed(client)


if __name__ == "__main__":
    if not can_make_namespaces():
        print("skipped: this user cannot make network namespaces")
        sys.exit(SKIPPED)
    unittest.main()
