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

    def test_a_password_is_not_shown_however_it_is_written(self):
        name = "'properties.sasl.password'"
        for option in (f'{name} = "hunter2"', f"{name} = hunter2", f"{name} = 'x'hunter2'", f"{name} 'hunter2'",
                       f"{name} = 'x',hunter2'", f"{name} = 'hunter2", f"{name} /* ours */ = 'hunter2' oops",
                       '"properties.sasl.password" = \'hunter2\'', "properties.sasl.password = 'hunter2'"):
            self.query(self.table("t", "n INT", option + ", 'format' = 'json'"), code=1)
            self.assertNotIn("hunter2", self.errors(), option)
        for key in ("SASL.PASSWORD", "basic.auth.user.info"):
            table = self.table("t", "n INT", f"'format' = 'json', 'properties.{key}' = 'hunter2'")
            self.assertNotIn("hunter2", self.end_of(self.start_script(table + "SHOW CREATE TABLE t")))

    def test_a_job_resumes_with_a_new_password(self):
        written = []
        for password in ("hunter2", "a longer one"):
            self.produce([password], "-p", "0")
            source = self.table("t", "word STRING", f"'format' = 'raw', 'properties.sasl.password' = '{password}'")
            job = self.start_script(
                source.replace("latest-offset", "unbounded") + "CREATE TABLE o (word STRING) WITH ('connector' = "
                "'filesystem', 'path' = 'out', 'format' = 'raw'); INSERT INTO o SELECT * FROM t",
                "--checkpoint-interval", "50ms")
            written.append(password + "\n")
            self.wait_until(lambda: sorted(p.read_text() for p in self.folder.glob("out/part*")) == sorted(written))
            self.stop(job)
        self.assertEqual(len(list(self.folder.glob(".flow/sql-*"))), 1)

    def test_options_that_would_have_no_effect_are_refused(self):
        self.produce(["a"], "-p", "0")
        group = "'properties.group.id' = 'g', "
        for options, cause in (
                ("'scan.startup.timestamp-millis' = '5'", "needs 'scan.startup.mode' = 'timestamp'"),
                ("'scan.bounded.specific-offsets' = 'partition:0,offset:1'", "needs 'scan.bounded.mode'"),
                ("'properties.auto.offset.reset' = 'latest'", "has no effect"),
                (group + "'properties.auto.offset.reset' = 'none'", "the group has no offset for"),
                (group + "'properties.auto.offset.reset' = 'newest'", "not earliest, latest or none")):
            self.query(self.table("t", "word STRING", "'format' = 'raw', " + options) + "SELECT * FROM t", code=1)
            self.assertIn(cause, self.errors())
        largest = "'format' = 'raw', " + group + "'properties.auto.offset.reset' = 'largest'"
        self.assertEqual(self.query(self.table("t", "word STRING", largest) + "SELECT * FROM t"), [])

    def test_a_file_of_properties_may_be_written_as_for_java(self):
        self.produce(["a"])
        script = ("CREATE TABLE t (word STRING) WITH ('connector' = 'kafka', 'format' = 'raw', 'properties-file' = 'p',"
                  f"'topic' = '{self.topic}', 'scan.bounded.mode' = 'latest-offset'); SELECT * FROM t")
        (self.folder / "p").write_text(f"\ufeff! Ours\nbootstrap.servers {self.brokers}\r\nsasl.password: hunter2==\n"
                                       "sasl.jaas.config=M required \\\n  username='u' \\\n  password='hunter2';")
        self.assertEqual(self.query(script), [("a",)])
        (self.folder / "p").write_text("sasl.password=\nHunter2==\n")
        self.query(script, code=1)
        self.assertIn("p:2: a property is written as name=value", self.errors())

    def test_properties_can_come_from_a_file(self):
        (self.folder / "client.properties").write_text("# Ours\nno.such.thing = 1\n")
        self.query(self.table("t", "n INT", "'format' = 'json', 'properties-file' = 'client.properties'")
                   + "SELECT * FROM t", code=1)
        self.assertIn('the Kafka property "no.such.thing" cannot be set', self.errors())


if __name__ == "__main__":
    unittest.main()
