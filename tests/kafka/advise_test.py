"""Runs `flow advise` against the brokers of brokers_test.py."""

import json
import unittest

from brokers_test import PROGRAMS, BrokerTest


class Advise(BrokerTest):
    def advise(self, column, *flags, address=None, code=0):
        address = self.brokers if address is None else address
        command = ["advise", f"kafka://{address}/{self.topic}", "--time-column", column]
        printed = self.end_of(self.start(PROGRAMS / "flow", *command, "--format", "json", *flags), code)
        return json.loads(printed) if code == 0 else self.errors()

    def test_each_partition_is_read_to_its_end_with_its_own_highest_time(self):
        for partition, seconds in (("1", (900, 901)), ("3", (1, 9, 2))):
            self.produce([json.dumps({"meta": {"ts": 1_700_000_000 + second}}) for second in seconds], "-p", partition)
        advice = self.advise("meta.ts")
        self.assertEqual((advice["records"], advice["out_of_order"], advice["max_ms"]), (5, 1, 7_000))
        self.assertIn('have "meta.ts"', self.advise("time", code=1))

    def test_csv_goes_by_position(self):
        self.produce(["a,2024-01-01 00:00:05,1", "b,2024-01-01 00:00:01,2"], "-p", "0")
        self.assertEqual(self.advise("2")["max_ms"], 4_000)

    def test_properties_come_from_a_file_and_its_group_gets_no_offset(self):
        self.produce(['{"ts":1}', '{"ts":2}'], "-p", "0")
        (self.folder / "client").write_text(f"bootstrap.servers={self.brokers}\ngroup.id={self.prefix}\n")
        self.assertEqual(self.advise("ts", "--properties-file", "client", address="")["records"], 2)
        unread = self.kcat("-C", "-t", self.topic, "-p", "0", "-e", "-o", "stored", "-X", f"group.id={self.prefix}",
                           "-X", "auto.offset.reset=earliest")
        self.assertEqual(len(unread), 2)

    def test_a_password_in_the_address_is_refused_and_not_repeated(self):
        error = self.advise("ts", address=f"me:hush@{self.brokers}", code=1)
        self.assertIn("--properties-file", error)
        self.assertNotIn("hush", error)


if __name__ == "__main__":
    unittest.main()
