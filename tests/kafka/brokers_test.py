"""Runs jobs against brokers over TCP, with kcat as the other client.

The brokers are librdkafka's mock, or those at FLOW_TEST_KAFKA=host:port. Real ones must make topics on first use, with
at least 4 partitions, and the tests that need to stop a broker or to overflow its log are then skipped.
"""

import json
import os
import pathlib
import random
import signal
import socket
import subprocess
import tempfile
import time
import unittest
import uuid

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAMS = pathlib.Path(os.environ.get("FLOW_BIN_DIR", ROOT / "build" / "bin")).resolve()
JOB = PROGRAMS.parent / "tests" / "kafka_job"
REAL_BROKERS = os.environ.get("FLOW_TEST_KAFKA")
DEADLINE_SECONDS = 60
needs_the_mock = unittest.skipIf(REAL_BROKERS, "needs control of the brokers")


class BrokerTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = "flow-test-" + uuid.uuid4().hex[:8]
        self.brokers = REAL_BROKERS
        if not REAL_BROKERS:
            self.mock = self.enterContext(subprocess.Popen([JOB.parent / "mock_brokers"], stdin=subprocess.PIPE,
                                                           stdout=subprocess.PIPE, text=True, bufsize=1))
            self.brokers = self.mock.stdout.readline().strip()
        self.topic = self.prefix + "-in"

    def tell_brokers(self, command):
        print(command, file=self.mock.stdin)
        self.assertEqual(self.mock.stdout.readline(), "done\n")

    def kcat(self, *arguments, text=""):
        return subprocess.run(["kcat", "-q", "-b", self.brokers, *arguments], input=text, stdout=subprocess.PIPE,
                              text=True, check=True, timeout=DEADLINE_SECONDS).stdout.splitlines()

    def produce(self, values, *flags, topic=None):
        self.kcat("-P", "-t", topic or self.topic, *flags, text="".join(f"{value}\n" for value in values))

    def consume(self, topic, form="%s"):
        return sorted(self.kcat("-C", "-t", topic, "-e", "-X", "fetch.wait.max.ms=10", "-f", form + "\n"))

    def start(self, *command):
        with open(self.folder / "errors", "w") as errors:
            process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=errors, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def start_job(self, task, output, *flags):
        return self.start(JOB, task, self.brokers, self.topic, output, "--checkpoint-interval", "20ms", *flags)

    def end_of(self, process, code=0):
        printed = process.communicate(timeout=DEADLINE_SECONDS)[0]
        self.assertEqual(process.returncode, code, self.errors())
        return printed

    def stop(self, process):
        process.send_signal(signal.SIGINT)
        self.end_of(process, code=130)

    def errors(self):
        return (self.folder / "errors").read_text()

    def rows(self, folder="out"):
        return [json.loads(line) for path in (self.folder / folder).glob("[!.]*")
                for line in path.read_text().splitlines()]

    def values(self):
        return sorted(row["value"] for row in self.rows())

    def wait_until(self, condition):
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.errors())
            time.sleep(0.02)


class Source(BrokerTest):
    def test_a_message_comes_with_its_key_place_and_time(self):
        self.produce(["k:first", ":second"], "-p", "2", "-K", ":", "-Z")
        self.end_of(self.start_job("to-files", "out"))
        rows = self.rows()
        self.assertEqual([(row["key"], row["value"], row["topic"], row["partition"], row["offset"]) for row in rows],
                         [("k", "first", self.topic, 2, 0), (None, "second", self.topic, 2, 1)])
        self.assertEqual(rows[0]["timestamp"][:2], "20")

    def test_order_totals_reads_a_topic_and_one_partition_does_not_make_another_late(self):
        orders = [json.dumps({"StockCode": "tea", "Quantity": 1, "InvoiceDate": f"2024-01-01 {hour:02}:00:00",
                              "UnitPrice": "0.10"}) for hour in range(24)]
        for partition in "01":
            self.produce(orders, "-p", partition)
        self.end_of(self.start(PROGRAMS / "order_totals", f"kafka://{self.brokers}/{self.topic}", "out", "-p", "1"))
        self.assertEqual([(row["amount"], row["revision"]) for row in self.rows("out/totals")], [(0.2, 0)] * 24)
        self.assertEqual(self.rows("out/late"), [])

    def test_a_backlog_behind_a_stalled_sink_is_not_idleness(self):
        for partition in "01":
            self.produce(range(0, 800_000, 10), "-p", partition)
        self.assertEqual(self.end_of(self.start_job("count", "-", "-p", "2")), "2\n" * 80_000)

    def test_a_pattern_takes_in_a_new_topic_and_a_resume_does_not_read_it_again(self):
        self.produce(["a"])
        self.topic = self.prefix + "-.*"
        job = self.start_job("to-files", "out", "--live", "-p", "6")
        self.wait_until(lambda: self.values() == ["a"])
        self.produce(["b"], topic=self.prefix + "-new")
        self.wait_until(lambda: self.values() == ["a", "b"])
        self.stop(job)
        self.produce(["c"], topic=self.prefix + "-new")
        self.start_job("to-files", "out", "--live", "-p", "1")
        self.wait_until(lambda: self.values() == ["a", "b", "c"])

    def test_offsets_are_committed_to_a_group_and_can_be_started_from(self):
        self.produce(["a", "b"], "-p", "0")
        self.end_of(self.start_job("to-files", "first", "--group", self.prefix))
        self.produce(["c"], "-p", "0")
        self.end_of(self.start_job("to-files", "out", "--group", self.prefix))
        self.assertEqual(self.values(), ["c"])

    @needs_the_mock
    def test_offsets_that_are_gone_fail_the_job_by_their_range(self):
        self.produce(range(10), "-p", "0")
        job = self.start_job("to-files", "out", "--live")
        self.wait_until(lambda: len(self.rows()) == 10)
        self.stop(job)
        self.produce(["x" * 100_000] * 90, "-p", "0")
        first = min(map(int, self.consume(self.topic, "%o")))
        self.end_of(self.start_job("to-files", "out", "--live"), code=1)
        self.assertIn(f"deleted the offsets 10 to {first - 1} of {self.topic}[0]", self.errors())

    def test_a_wrong_topic_is_an_error_that_names_others(self):
        self.produce(["a"], topic=self.prefix + "-other")
        self.end_of(self.start_job("to-files", "out"), code=1)
        self.assertIn(f"has no topic {self.topic}\n  It has: ", self.errors())

    def test_a_wrong_address_is_an_error_that_holds_no_password(self):
        reserved = self.enterContext(socket.socket())
        reserved.bind(("127.0.0.1", 0))
        self.brokers = "127.0.0.1:%d" % reserved.getsockname()[1]
        self.end_of(self.start_job("to-topic", "out", "--property", "sasl.password=hunter2"), code=1)
        self.assertRegex(self.errors(), f"Kafka at {self.brokers}: .*Connection refused.*\n  Check the address")
        self.assertNotIn("hunter2", self.errors())

    def test_a_password_reaches_no_state(self):
        self.produce(["a"])
        job = self.start_job("to-topic", self.prefix, "--live", "--property", "sasl.password=hunter2")
        self.wait_until(lambda: list(self.folder.glob(".flow/*/checkpoints/*/_metadata")))
        self.stop(job)
        for path in self.folder.rglob("*"):
            self.assertNotIn(b"hunter2", path.read_bytes() if path.is_file() else bytes(path))

    @needs_the_mock
    def test_a_job_with_a_group_stops_soon_while_brokers_are_down(self):
        self.produce(["a"])
        job = self.start_job("to-files", "out", "--live", "--group", self.prefix)
        self.wait_until(self.rows)
        self.tell_brokers("down")
        self.wait_until(lambda: "does not answer" in self.errors())
        job.terminate()
        self.assertEqual(job.wait(timeout=30), 128 + signal.SIGTERM)

    @needs_the_mock
    def test_brokers_that_are_down_are_waited_for_aloud(self):
        self.produce(["a"])
        self.start_job("to-files", "out", "--live")
        self.wait_until(self.rows)
        self.tell_brokers("down")
        self.wait_until(lambda: "does not answer" in self.errors())
        self.tell_brokers("up")
        self.produce(["b"])
        self.wait_until(lambda: self.values() == ["a", "b"])

    def test_twenty_kills_and_some_outages_lose_and_repeat_nothing(self):
        generator = random.Random(1)
        sent = []
        for kill in range(20):
            before = len(self.rows())
            values = [f"{kill}-{number}" for number in range(1500)]
            sent += values
            self.produce(values[:500], "-X", "sticky.partitioning.linger.ms=0")
            job = self.start_job("to-files", "out", "--live", "-p", str(generator.randint(1, 5)))
            if kill % 2 == 0:
                self.wait_until(lambda: len(self.rows()) > before)
            self.produce(values[500:], "-X", "batch.num.messages=20")
            outage = kill % 4 == 0 and not REAL_BROKERS
            if outage:
                self.tell_brokers("down")
            time.sleep(generator.random() * 0.1)
            job.kill()
            job.wait()
            if outage:
                self.tell_brokers("up")
        job = self.start_job("to-files", "out", "--live")
        self.wait_until(lambda: set(self.values()) == set(sent))
        self.stop(job)
        self.assertEqual(self.values(), sorted(sent))


class Sink(BrokerTest):
    def test_keys_go_to_the_partitions_that_the_java_client_picks(self):
        pairs = [f"key{number}:{number}" for number in range(50)]
        self.produce(pairs, "-K", ":", "-X", "partitioner=murmur2")
        for name, flags in ("-exact", []), ("-fast", ["--at-least-once"]):
            self.end_of(self.start_job("to-topic", self.prefix + name, *flags))
            self.assertEqual(self.consume(self.prefix + name, "%p %k:%s"), self.consume(self.topic, "%p %k:%s"))

    def test_a_resume_finds_the_last_epoch_written_and_does_not_repeat_it(self):
        output = self.prefix + "-out"
        self.produce(["a", "b"])
        # The only checkpoint is the savepoint, which so holds an epoch that has been written.
        job = self.start(JOB, "to-topic", self.brokers, self.topic, output, "--live", "--checkpoint-interval", "1h")
        time.sleep(1)
        self.stop(job)
        self.produce(["c"])
        job = self.start_job("to-topic", output, "--live", "-p", "1")
        self.wait_until(lambda: "c" in self.consume(output))
        self.stop(job)
        self.assertEqual(self.consume(output), ["a", "b", "c"])

    @needs_the_mock
    def test_a_resume_waits_for_brokers_that_are_down_as_it_starts(self):
        output = self.prefix + "-out"
        self.produce(["a"])
        job = self.start_job("to-topic", output, "--live", "--at-least-once")
        self.wait_until(lambda: list(self.folder.glob(".flow/*/checkpoints/*/_metadata")))
        self.stop(job)
        self.produce(["b"])
        self.tell_brokers("down")
        job = self.start_job("to-topic", output, "--live", "--at-least-once")
        self.wait_until(lambda: "starts again" in self.errors())
        self.tell_brokers("up")
        self.wait_until(lambda: "b" in self.consume(output))
        self.stop(job)


if __name__ == "__main__":
    unittest.main()
