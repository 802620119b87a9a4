"""Runs SQL against the brokers of brokers_test.py."""

import json
import unittest

from brokers_test import PROGRAMS, ROOT, BrokerTest


class Sql(BrokerTest):
    def table(self, name, columns, options, topic=None):
        return (f"CREATE TABLE {name} ({columns}) WITH ('connector' = 'kafka', 'topic' = '{topic or self.topic}', "
                f"'properties.bootstrap.servers' = '{self.brokers}', 'scan.bounded.mode' = 'latest-offset', "
                f"{options});\n")

    def start_script(self, script, *flags):
        (self.folder / "script.sql").write_text(script)
        return self.start(PROGRAMS / "flow", "sql", "-f", "script.sql", "--format", "json", *flags)

    def query(self, script, *flags, code=0):
        printed = self.end_of(self.start_script(script, *flags), code)
        return sorted((tuple(json.loads(line).values()) for line in printed.splitlines()), key=repr)

    def test_the_example_sums_one_topic_into_another(self):
        for partition in "0123":
            self.produce([json.dumps({"product": "tea", "amount": 1.25, "placed": f"2024-01-01 10:{minute}:05"})
                          for minute in ("00", "05")], "-p", partition)
        output = self.prefix + "-totals"
        script = (ROOT / "examples" / "kafka_totals.sql").read_text().replace("localhost:9092", self.brokers)
        script = script.replace("'orders'", f"'{self.topic}'").replace("'totals'", f"'{output}'")
        job = self.start_script(script, "--checkpoint-interval", "50ms")
        self.wait_until(lambda: output in "".join(self.kcat("-L")) and self.consume(output))
        self.stop(job)
        self.assertEqual(self.consume(output, "%k %s"),
                         ['tea {"product":"tea","window_start":"2024-01-01 10:00:00","amount":5}'])

    def test_keys_and_metadata_are_columns(self):
        self.produce(['{"id":7}|a,1', "|b,2"], "-p", "1", "-K", "|", "-Z")
        table = self.table("t", "k_id INT, name STRING, n INT, `partition` INT METADATA VIRTUAL, "
                           "at_offset BIGINT METADATA FROM 'offset' VIRTUAL, topic STRING METADATA VIRTUAL",
                           "'key.format' = 'json', 'key.fields' = 'k_id', 'key.fields-prefix' = 'k_', "
                           "'value.format' = 'csv', 'value.fields-include' = 'EXCEPT_KEY'")
        self.assertEqual(self.query(table + "SELECT * FROM t"),
                         [(7, "a", 1, 1, 0, self.topic), (None, "b", 2, 1, 1, self.topic)])

    def test_a_timestamp_is_written_and_read_in_the_jobs_time_zone(self):
        table = self.table("t", "word STRING, at_time TIMESTAMP(3) METADATA FROM 'timestamp'", "'format' = 'raw'")
        rows = self.query(table + "INSERT INTO t VALUES ('a', TIMESTAMP '2034-01-01 01:00:00.250'); SELECT * FROM t",
                          "--time-zone", "Europe/Paris")
        self.assertEqual(rows, [("a", "2034-01-01 01:00:00.25")])
        self.assertEqual(self.consume(self.topic, "%T %s"), ["2019686400250 a"])

    def test_a_scan_starts_at_given_offsets_and_names_a_bad_message(self):
        self.produce(["oops", '{"n":1}', '{"n":2}'], "-p", "0")
        offsets = "'scan.startup.mode' = 'specific-offsets', 'scan.startup.specific-offsets' = 'partition:0,offset:2'"
        select = "SELECT * FROM t"
        self.assertEqual(self.query(self.table("t", "n INT", "'format' = 'json', " + offsets) + select), [(2,)])
        ignoring = "'value.format' = 'json', 'value.json.ignore-parse-errors' = 'true'"
        self.assertEqual(self.query(self.table("t", "n INT", ignoring) + select), [(1,), (2,)])
        self.query(self.table("t", "n INT", "'format' = 'json'") + select, code=1)
        self.assertIn(f"{self.topic}[0]:0: ", self.errors())

    def test_a_password_is_never_shown(self):
        secrets = ("'properties.sasl.password' = 'hunter2''s', "
                   "'properties.sasl.jaas.config' = 'M required username=\"u\" password=\"hunter2\";'")
        table = self.table("t", "n INT", "'format' = 'json', " + secrets)
        shown = self.end_of(self.start_script(table + "SHOW CREATE TABLE t; EXPLAIN SELECT * FROM t"))
        self.assertIn("sasl.password", shown)
        self.query(self.table("t", "n INT", secrets + ", 'format' = 'jsno'"), code=1)
        self.assertIn("***", self.errors())
        self.assertNotIn("hunter2", shown + self.errors())

    def test_properties_can_come_from_a_file(self):
        (self.folder / "client.properties").write_text("# Ours\nno.such.thing = 1\n")
        self.query(self.table("t", "n INT", "'format' = 'json', 'properties-file' = 'client.properties'")
                   + "SELECT * FROM t", code=1)
        self.assertIn('the Kafka property "no.such.thing" cannot be set', self.errors())


if __name__ == "__main__":
    unittest.main()
