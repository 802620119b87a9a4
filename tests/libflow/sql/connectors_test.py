"""Tables in files, made-up and printed ones, and the ways in which results are shown."""

import json
import re
import shutil
import subprocess
import time
import unittest

from scripts import FLOW, ROOT, ScriptTest, table

PEOPLE = "id INT, name STRING, born DATE"
CLEAN = [(1, "Ann, B", "1990-01-31"), (2, "", None)]


class ConnectorTest(ScriptTest):
    def put(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def refusal(self, script, *flags):
        self.run_script(script, *flags, code=1)
        return self.stderr

    def output(self, script, *flags):
        return subprocess.run([FLOW, "sql", "-e", script, *flags], cwd=self.folder, capture_output=True, text=True,
                              timeout=60, check=True).stdout


class ReadingFiles(ConnectorTest):
    def test_csv_as_people_save_it_gives_the_rows_of_the_clean_file(self):
        for text in ['1,"Ann, B",1990-01-31\n2,,\n',
                     '\ufeff"id","name","born"\r\n1,"Ann, B",1990-01-31\r\n2,"",\r\n\r\n',
                     'Born,extra,ID,Name\n1990-01-31,x,1,"Ann, B"\n,y,2,',
                     'People,,\n\nid,name,born\n1,"Ann, B",1990-01-31\n,,\n2,,\n,,\n',
                     'id;name;born\r1;Ann, B;1990-01-31\r2;;\r',
                     'id, name, born\n1.0, "Ann, B", 1990-01-31\n2, , \n']:
            with self.subTest(text):
                self.put("t.csv", text)
                self.assertEqual(self.rows(table("t", PEOPLE) + "SELECT * FROM t"), CLEAN)

    def test_a_limit_on_jumps_keeps_one_wrong_time_from_making_the_rest_late(self):
        self.put("t.csv", "".join(f"2020-01-01 {time}\n" for time in ("00:00:01", "00:00:02", "00:00:03", "09:00:00",
                                                                      "00:00:04")))
        create = table("t", "at_time TIMESTAMP(3), WATERMARK FOR at_time AS at_time")
        query = """SELECT COUNT(*) FROM TUMBLE(TABLE t, DESCRIPTOR(at_time), INTERVAL '1' MINUTE)
                   GROUP BY window_start, window_end"""
        guarded = create.replace("WITH (", "WITH ('scan.watermark.max-jump' = '1 h', ")
        self.assertEqual([self.rows(each + query) for each in (create, guarded)], [[(1,), (3,)], [(1,), (4,)]])

    def test_a_row_of_nulls_that_a_table_has_written_is_read_back(self):
        script = table("t", "a INT, b INT", "t") + "INSERT INTO t VALUES (NULL, NULL); SELECT * FROM t"
        self.assertEqual(self.rows(script), [(None, None)])

    def test_a_first_row_that_names_only_some_columns_is_data(self):
        self.put("t.csv", "name,x\nAnn,y\n")
        self.assertEqual(self.rows(table("t", "name STRING, kind STRING") + "SELECT * FROM t"),
                         [("Ann", "y"), ("name", "x")])
        self.put("t.csv", "Name\n")
        self.assertEqual(self.rows(table("t", "name STRING") + "SELECT * FROM t"), [("Name",)])

    def test_iso_times_need_no_option_and_an_offset_gives_the_time_in_the_jobs_zone(self):
        self.put("t.csv", "2024-01-01T00:00:00.123456Z\n2024-01-01T02:00:00+0200\n2024-01-01 00:00\n")
        self.assertEqual(self.rows(table("t", "t TIMESTAMP(6)") + "SELECT * FROM t", "--time-zone", "+01:00"),
                         [("2024-01-01 00:00:00",), ("2024-01-01 01:00:00",), ("2024-01-01 01:00:00.123456",)])

    def test_a_bad_row_stops_the_job_at_its_line_and_column(self):
        for columns, row, cause in [("n TINYINT", "128", 'column "n": "128" does not fit TINYINT'),
                                    ("n INT", "1.5", '"1.5" is not an integer'),
                                    ("n DECIMAL(3, 1)", "99.95", "does not fit DECIMAL(3, 1)"),
                                    ("n DOUBLE", '"1,234"', "thousands mark"),
                                    ("n INT", "1.000", "thousands mark"),
                                    ("n INT", "NA", "'csv.null-literal'"),
                                    ("n INT", "N", "name every column"),
                                    ("n DATE", "03/04/2024", "TO_TIMESTAMP"),
                                    ("n ARRAY<INT>", "1;x", 'column "n.2"'),
                                    ("n INT NOT NULL", "", "NOT NULL"),
                                    ("n STRING", "caf\udce9", "not UTF-8"),
                                    ("n INT", "1,2", "3 cells in place of 2")]:
            with self.subTest(row):
                self.put("t.csv", f"\n0,{row}\n".encode(errors="surrogateescape"))
                self.assertRegex(self.refusal(table("t", "k INT, " + columns) + "SELECT * FROM t"),
                                 r"t\.csv:2: .*" + re.escape(cause))

    def test_a_rejected_row_is_kept_whole_and_leaves_nothing_in_the_next(self):
        self.put("t.json", '{"s": "a", "n": 1}\n{"s": "b", "n": "x"}\n[1]\n{"n": 3}\n')
        script = table("t", "s STRING, n INT", "t.json", "json") + "SELECT * FROM t"
        self.assertEqual(self.rows(script, "--on-bad-record", "reject"), [("a", 1), (None, 3)])
        self.assertEqual(self.lines_in(".flow/*/rejected/**/rows/*"), ['{"s": "b", "n": "x"}', "[1]"])

    def test_a_missing_field_can_be_made_an_error(self):
        self.put("t.json", '{"n": null}\n{}\n')
        script = table("t", "n INT", "t.json", "json", ", 'json.fail-on-missing-field' = 'true'") + "SELECT * FROM t"
        self.assertIn('t.json:2: column "n": is missing', self.refusal(script))

    def test_a_wrong_option_is_refused_with_the_nearest_right_one(self):
        for right, wrong, hint in [("'path'", "'pth'", "Did you mean 'path'?"),
                                   ("'filesystem'", "'filesytem'", "Did you mean 'filesystem'?"),
                                   ("'csv'", "'csv', 'csv.field-delimter' = ';'", "'csv.field-delimiter'?"),
                                   ("'csv'", "'csv', 'csv.allow-comments' = 'yes'", "'false', 'true'"),
                                   ("'csv'", "'parquet'", "'csv', 'json', 'raw'"),
                                   ("'t.csv'", "'s3://bucket/t'", "on this machine")]:
            with self.subTest(wrong):
                self.assertIn(hint, self.refusal(table("t", "n INT").replace(right, wrong)))


class WritingFiles(ConnectorTest):
    ALL_TYPES = "s STRING, d DECIMAL(5, 2), x DOUBLE, b BOOLEAN, t TIMESTAMP(3), a ARRAY<INT>"
    VALUES = ("INSERT INTO t VALUES ('a \"b\"', 100, 1e7, TRUE, TIMESTAMP '2024-01-01 00:00:00.50', ARRAY[1, 2]), "
              "('=1', -0.5, NULL, NULL, NULL, NULL);")

    def partitioned(self):
        return table("t", "n INT, k STRING, dt DATE", "t").replace(") WITH", ") PARTITIONED BY (dt, k) WITH")

    def test_csv_and_json_are_spelled_as_flink_spells_them_and_read_back_equal(self):
        for format, lines in [
                ("csv", ['"a ""b""",1E+2,1.0E7,true,"2024-01-01 00:00:00.5",1;2', "\"'=1\",-0.5,,,,"]),
                ("json", ['{"s":"a \\"b\\"","d":1E+2,"x":1.0E7,"b":true,"t":"2024-01-01 00:00:00.5","a":[1,2]}',
                          '{"s":"=1","d":-0.5,"x":null,"b":null,"t":null,"a":null}'])]:
            script = table("t", self.ALL_TYPES, format, format) + self.VALUES + "SELECT * FROM t"
            read = self.run_script(script, "-p", 1)
            self.assertEqual(self.lines_in(format + "/*"), lines)
            self.assertEqual([list(row.values()) for row in read],
                             [['a "b"', "100.00", "1.0E7", True, "2024-01-01 00:00:00.5", [1, 2]],
                              ["=1", "-0.50", None, None, None, None]])

    def test_csv_holds_no_formula_unless_told_to_and_reads_back_equal_either_way(self):
        values = ("INSERT INTO t VALUES ('=A1', ARRAY['@a', '''=b'], ARRAY[-1, 2]), "
                  "('''=A1', ARRAY['a', '=b'], ARRAY[1]), ('-5', ARRAY['''a'], ARRAY[1]); SELECT * FROM t")
        for folder, options, lines in [
                ("on", "", ["\"'=A1\",\"'@a;'=b\",-1;2", "\"''=A1\",\"a;=b\",1", "-5,\"'a\",1"]),
                ("off", ", 'csv.guard-formulas' = 'false'", ["=A1,\"@a;'=b\",-1;2", "\"'=A1\",a;=b,1", "-5,\"'a\",1"])]:
            read = self.run_script(table("t", "s STRING, a ARRAY<STRING>, n ARRAY<INT>", folder, options=options) +
                                   values, "-p", 1)
            self.assertEqual(self.lines_in(folder + "/*"), lines)
            self.assertEqual([list(row.values()) for row in read],
                             [["=A1", ["@a", "'=b"], [-1, 2]], ["'=A1", ["a", "=b"], [1]], ["-5", ["'a"], [1]]])

    def test_text_that_would_not_read_back_equal_is_refused(self):
        self.assertIn("without quotes", self.refusal(
            table("t", "s STRING", "t", options=", 'csv.disable-quote-character' = 'true'") +
            "INSERT INTO t VALUES ('a,b')"))
        self.assertIn("two elements", self.refusal(table("t", "a ARRAY<STRING>", "t") +
                                                   "INSERT INTO t VALUES (ARRAY['a;b'])"))

    def test_text_is_stored_whole_whatever_its_declared_length_but_not_null_is_enforced(self):
        definition = table("t", "s VARCHAR(2), a ARRAY<CHAR(4)>, n INT NOT NULL", "t")
        self.assertEqual(self.run_script(definition + "INSERT INTO t VALUES ('long', ARRAY['a'], 1); SELECT * FROM t"),
                         [{"s": "long", "a": ["a"], "n": 1}])
        self.assertIn("n is NOT NULL", self.refusal(definition + "INSERT INTO t (s) VALUES ('a')", "--append"))

    def test_a_second_insert_of_a_script_adds_but_a_second_run_must_be_told_to(self):
        script = table("t", "n INT", "t") + "INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); SELECT * FROM t"
        self.assertEqual(self.rows(script), [(1,), (2,)])
        self.assertIn("--append", self.refusal(script))
        self.assertEqual(self.rows(script, "--append"), [(1,), (1,), (2,), (2,)])
        self.assertEqual(self.rows(script, "--overwrite"), [(1,), (2,)])

    def test_overwrite_never_removes_what_the_same_script_has_written(self):
        script = (table("t", "n INT", "t") + table("u", "n INT", "u") + "INSERT INTO t VALUES (1);"
                  "EXECUTE STATEMENT SET BEGIN INSERT INTO t VALUES (2); INSERT INTO u VALUES (3); END;")
        self.assertIn("earlier INSERT", self.refusal(script, "--overwrite"))
        self.assertFalse((self.folder / "t").exists())

    def test_a_script_that_failed_in_its_second_insert_does_not_repeat_its_first(self):
        script = (table("t", "n INT", "t") + table("u", "n INT") +
                  "INSERT INTO t VALUES (1); INSERT INTO t SELECT * FROM u; SELECT * FROM t")
        self.put("u.csv", "two\n")
        self.refusal(script)
        self.put("u.csv", "2\n")
        self.assertEqual(self.rows(script), [(1,), (2,)])
        self.assertIn("skipping INSERT 1", self.stderr)
        self.assertIn("already holds files", self.refusal(script))

    def test_a_script_that_stopped_just_after_an_insert_does_not_repeat_it(self):
        script = (table("t", "n INT", "t") + table("u", "n INT") +
                  "INSERT INTO t VALUES (1); INSERT INTO t SELECT * FROM u; SELECT * FROM t")
        self.put("u.csv", "two\n")
        self.refusal(script)
        (progress,) = self.folder.glob(".flow/script-*")
        shutil.rmtree(progress)
        shutil.rmtree(self.folder / "t")
        # The script cannot note its progress, and so ends where a crash would do the most harm.
        progress.symlink_to("nowhere/at-all")
        self.put("u.csv", "2\n")
        self.refusal(script)
        self.assertEqual(self.lines_in("t/*"), ["1"])
        progress.unlink()
        self.assertEqual(self.rows(script, "--append"), [(1,), (2,)])
        self.assertFalse((self.folder / ".flow").exists())

    def test_an_insert_that_another_script_has_finished_is_not_skipped_later(self):
        first = table("t", "n INT", "t") + table("u", "n INT") + "INSERT INTO t SELECT * FROM u;"
        script = first + "INSERT INTO t VALUES (9)"
        self.put("u.csv", "two\n")
        self.refusal(script)
        self.put("u.csv", "2\n")
        self.run_script(first)
        shutil.rmtree(self.folder / "t")
        self.assertEqual(self.rows(script + "; SELECT * FROM t"), [(2,), (9,)])

    def test_a_partition_is_a_folder_whose_name_cannot_lead_elsewhere(self):
        script = self.partitioned() + ("INSERT INTO t VALUES (1, '../a=b', DATE '2024-01-31'), (2, NULL, NULL);"
                                       "SELECT * FROM t")
        self.assertEqual(self.rows(script), [(1, "../a=b", "2024-01-31"), (2, None, None)])
        self.assertEqual(self.lines_in("t/dt=2024-01-31/k=..%2Fa%3Db/*"), ["1"])
        self.assertEqual(self.lines_in("t/dt=__DEFAULT_PARTITION__/k=__DEFAULT_PARTITION__/*"), ["2"])
        self.assertIn("already holds files", self.refusal(script))

    def test_a_partition_is_read_back_though_its_key_starts_like_a_hidden_name(self):
        script = table("t", "n INT, `_k` INT, `.j` INT", "t").replace(") WITH", ") PARTITIONED BY (`_k`, `.j`) WITH")
        self.assertEqual(self.rows(script + "INSERT INTO t VALUES (1, 2, 3); SELECT * FROM t"), [(1, 2, 3)])

    def test_overwrite_replaces_only_the_partitions_that_it_writes(self):
        self.put("t/dt=2024-01-01/k=a/part-of-flink-0", "1\n")
        self.put("t/dt=2024-01-01/k=b/part-of-flink-0", "2\n")
        script = self.partitioned() + "INSERT OVERWRITE t VALUES (3, 'a', DATE '2024-01-01'); SELECT n, k FROM t"
        for _ in range(2):
            self.assertEqual(self.rows(script), [(2, "b"), (3, "a")])

    def test_overwrite_keeps_the_old_rows_if_it_fails_and_never_removes_a_users_own_file(self):
        definition = table("t", "n INT", "t")
        self.run_script(definition + "INSERT INTO t VALUES (1)")
        self.refusal(definition + "INSERT OVERWRITE t SELECT 1 / n FROM (VALUES (0)) AS v (n)")
        self.assertEqual(self.lines_in("t/*"), ["1"])
        self.assertEqual(self.rows(definition + "INSERT OVERWRITE t VALUES (2); SELECT * FROM t"), [(2,)])
        self.put("t/mine.csv", "3\n")
        self.assertIn("mine.csv", self.refusal(definition + "INSERT OVERWRITE t VALUES (4)"))

    def numbers(self, count, partitions, width):
        return (f"CREATE TABLE g (n INT, s STRING) WITH ('connector' = 'datagen', 'rows-per-second' = '100000000', "
                f"'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{count}', "
                f"'fields.s.length' = '{width}');" +
                table("t", "n INT, s STRING, k INT", "t").replace(") WITH", ") PARTITIONED BY (k) WITH") +
                f"INSERT INTO t SELECT n, s, n % {partitions} FROM g;")

    def test_more_partitions_than_open_files_lose_no_row(self):
        script = self.numbers(600, 60, 10_000) + "SELECT COUNT(DISTINCT n), COUNT(*) FROM t WHERE n % 60 = k"
        self.assertEqual(self.rows(script), [(600, 600)])

    def test_a_job_that_is_killed_resumes_into_its_partitions(self):
        script = self.numbers(3000, 7, 3).replace("100000000", "1000")
        (self.folder / "script.sql").write_text(script)
        with subprocess.Popen([FLOW, "sql", "-f", "script.sql", "--format", "json", "--checkpoint-interval", "10ms"],
                              cwd=self.folder, stderr=subprocess.DEVNULL) as job:
            while job.poll() is None and not self.lines_in("t/*/*"):
                time.sleep(0.005)
            job.kill()
        self.run_script("SET 'parallelism.default' = '3';" + script)
        self.assertEqual(sorted(int(line.split(",")[0]) for line in self.lines_in("t/*/*")), list(range(1, 3001)))

    def test_partitions_hold_each_row_once_through_failures(self):
        self.run_script(self.numbers(300, 5, 3), "--simulate", 20)


class OtherConnectors(ConnectorTest):
    def test_datagen_keeps_to_its_bounds_and_makes_any_type(self):
        script = """CREATE TABLE g (n INT, x DOUBLE, s STRING, t TIMESTAMP_LTZ(3), r ROW<a ARRAY<TINYINT>>)
            WITH ('connector' = 'datagen', 'number-of-rows' = '2000', 'fields.n.min' = '-1', 'fields.n.max' = '1',
                  'fields.x.max' = '1', 'fields.x.null-rate' = '0.5', 'fields.s.length' = '4',
                  'fields.s.var-len' = 'true', 'fields.t.max-past' = '1 h', 'fields.r.a.length' = '2');
            SELECT COUNT(*), MIN(n), MAX(n), COUNT(x) BETWEEN 900 AND 1100, MAX(x) < 1, MIN(CHAR_LENGTH(s)),
                   MAX(CHAR_LENGTH(s)), TIMESTAMPDIFF(HOUR, MIN(t) + INTERVAL '30' MINUTE, MAX(t)),
                   MAX(CARDINALITY(g.r.a)) FROM g"""
        self.assertEqual(self.rows(script), [(2000, -1, 1, True, True, 1, 4, 0, 2)])

    def test_print_spells_rows_as_flink_does_and_blackhole_takes_them_silently(self):
        columns = "(n INT, s STRING, t TIMESTAMP(3), a ARRAY<BOOLEAN>)"
        values = "VALUES (1, CAST(NULL AS STRING), TIMESTAMP '2024-01-01 10:00:00', ARRAY[TRUE]);"
        self.assertEqual(self.output(f"CREATE TABLE p {columns} WITH ('connector' = 'print', 'print-identifier' = 'p');"
                                     f"CREATE TABLE b {columns} WITH ('connector' = 'blackhole');"
                                     f"INSERT INTO p {values} INSERT INTO b {values}"),
                         "p> +I[1, null, 2024-01-01T10:00, [true]]\n")

    def test_the_scripts_in_the_manual_run(self):
        scripts = re.findall(r"```sql\n(.*?)```", (ROOT / "docs" / "sql-connectors.md").read_text(), re.DOTALL)
        self.assertEqual(self.rows("".join(scripts)), [(100,)])


class Results(ConnectorTest):
    QUERY = "SELECT * FROM (VALUES ('日本', 1.50), ('=A1' || CHR(27), NULL)) AS v (`a,b`, n)"

    def test_a_table_lines_up_wide_letters_and_lets_no_control_character_through(self):
        self.assertEqual(self.output(self.QUERY).splitlines(), ["+---------+--------+",
                                                                "| a,b     |      n |",
                                                                "+---------+--------+",
                                                                "| 日本    |   1.50 |",
                                                                "| =A1\\x1b | <NULL> |",
                                                                "+---------+--------+"])

    def test_csv_has_a_header_even_without_rows_and_no_formula(self):
        self.assertEqual(self.output(self.QUERY, "--format", "csv"), '"a,b",n\n日本,1.50\n\'=A1\x1b,\n')
        self.assertEqual(self.output(self.QUERY + " WHERE n > 2", "--format=csv"), '"a,b",n\n')

    def test_a_column_named_op_does_not_hide_the_change(self):
        self.assertEqual(self.run_script("SELECT op, COUNT(*) AS n FROM (VALUES ('u')) AS v (op) GROUP BY op"),
                         [{"op": "+I", "op0": "u", "n": 1}])

    def test_json_keeps_any_name_and_any_text(self):
        self.assertEqual(json.loads(self.output("SELECT CHR(10) || '\"' AS `a\"b`", "--format", "json")),
                         {'a"b': '\n"'})


if __name__ == "__main__":
    unittest.main()
