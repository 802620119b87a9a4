"""Statements other than a plain SELECT, and what is refused."""

import re
import resource
import unittest

from scripts import ROOT, ScriptTest, at, table

T = table("t", "id INT, name STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts")
ROWS = [(1, "tea", at(1)), (2, "cup", at(2)), (3, "tea", at(3))]


class Statements(ScriptTest):
    def setUp(self):
        super().setUp()
        self.write("t.csv", ROWS)

    def test_the_script_in_the_manual_runs(self):
        script = re.search(r"```sql\n(.*?)```", (ROOT / "docs" / "sql.md").read_text(), re.DOTALL)[1]
        self.write("orders.csv", [("tea", "1.25", at(1)), ("tea", "2.5", at(59))])
        self.assertEqual(self.rows(script), [(at(0), "tea", "3.75")])

    def test_a_statement_set_writes_each_table_with_null_for_columns_left_out(self):
        sinks = table("x", "n BIGINT, name STRING", "x") + table("y", "name STRING, id INT", "y")
        self.run_script(T + sinks + """EXECUTE STATEMENT SET BEGIN
            INSERT INTO x SELECT id, name FROM t WHERE id < 3;
            INSERT INTO y (id) SELECT id * 2 FROM t WHERE id = 3;
            INSERT INTO x VALUES (9, 'pot');
            END;""")
        self.assertCountEqual(self.lines_in("x/*"), ["1,tea", "2,cup", "9,pot"])
        self.assertEqual(self.lines_in("y/*"), [",6"])

    def test_a_table_can_be_like_another_or_take_other_options(self):
        self.write("u.csv", [(7, "pot", at(1))])
        like = "CREATE TABLE u (twice AS id * 2) WITH ('path' = 'u.csv') LIKE t (OVERWRITING OPTIONS);"
        self.assertEqual(self.rows(T + like + "SELECT name, twice FROM u"), [("pot", 14)])
        self.assertEqual(self.rows(T + "SELECT id FROM t /*+ OPTIONS('path' = 'u.csv') */"), [(7,)])

    def test_a_batch_is_sorted_and_its_totals_can_go_to_files(self):
        batch = "SET 'execution.runtime-mode' = 'batch';" + T
        self.assertEqual([row["id"] for row in self.run_script(batch + "SELECT id FROM t ORDER BY name DESC, 1 DESC")],
                         [3, 1, 2])
        self.run_script(batch + """CREATE TABLE x WITH ('connector' = 'filesystem', 'path' = 'x', 'format' = 'csv')
                                   AS SELECT name, SUM(id) AS total FROM t GROUP BY name""")
        self.assertCountEqual(self.lines_in("x/*"), ["tea,4", "cup,2"])

    def test_text_can_have_escapes_and_the_default_database_can_be_chosen(self):
        self.assertEqual(self.rows(r"USE default_database; SELECT U&'a\0009\\\+01F600'"), [("a\t\\😀",)])

    def test_an_update_comes_as_the_old_row_and_the_new(self):
        changes = self.run_script(T + "SELECT SUM(id) AS total FROM t WHERE name = 'tea' GROUP BY name")
        self.assertEqual([(row["op"], row["total"]) for row in changes], [("+I", 1), ("-U", 1), ("+U", 4)])

    def test_a_limit_ends_a_source_without_end(self):
        endless = "CREATE TABLE g (n INT) WITH ('connector' = 'datagen');"
        self.assertEqual(len(self.run_script(endless + "SELECT n + 0.5 FROM g LIMIT 5", "-p", 2)), 5)

    def test_tables_and_their_columns_are_listed(self):
        self.assertEqual(self.rows(T + "CREATE VIEW v AS TABLE t; CREATE VIEW w AS TABLE v; DROP VIEW w; SHOW TABLES"),
                         [("t",), ("v",)])
        self.assertEqual(self.rows(T + "DESCRIBE t")[2], ("ts", "TIMESTAMP(3) *ROWTIME*", "TRUE", None, None, "ts"))

    def test_explain_shows_that_conditions_go_below_a_join_and_only_needed_columns_are_read(self):
        plan = self.run_script(T + "EXPLAIN SELECT x.id FROM t x, t y WHERE x.id = y.id AND y.name = 'tea'")
        self.assertEqual([row["plan"] for row in plan], [
            "Inner join on id = id",
            "  Read t (id)",
            "  Calculate id where name = 'tea'",
            "    Read t (id, name)"])

    def test_an_equality_with_a_subquery_is_the_key_of_an_inner_join(self):
        plan = self.run_script(T + "EXPLAIN SELECT id FROM t WHERE id = (SELECT MAX(id) FROM t)")
        self.assertIn("Inner join on id = MAX(id)", plan[0]["plan"])


class Refusals(ScriptTest):
    def refusal(self, script, **settings):
        self.run_script(script, code=1, **settings)
        return self.stderr

    def test_an_error_shows_its_line_and_column_and_the_nearest_name(self):
        self.assertIn("script.sql, line 3, column 10: there is no column \"nmae\"\n"
                      "      'é' || nmae FROM t\n"
                      "             ^\n"
                      "  Did you mean 'name'?", self.refusal(T + "SELECT\r\n  'é' || nmae FROM t"))

    def test_nothing_runs_if_a_later_statement_is_misspelled(self):
        self.write("t.csv", ROWS)
        self.refusal(T + table("x", "id INT", "x") + "INSERT INTO x SELECT id FROM t; SELEKT 1")
        self.assertFalse((self.folder / "x").exists())

    def test_what_cannot_run_is_refused_by_name(self):
        for statement, words in [
            ("SELECT * FROM t MATCH_RECOGNIZE (x)", "MATCH_RECOGNIZE is not supported"),
            ("SELECT * FROM t PIVOT (SUM(id) FOR name IN ('a'))", "PIVOT is not supported"),
            ("SELECT * FROM t x UNPIVOT (v FOR k IN (id))", "UNPIVOT is not supported"),
            ("CREATE TABLE n (r ROW<at TIMESTAMP(3)>, WATERMARK FOR r.at AS r.at)", "nested field is not supported"),
            ("SELECT * FROM t, LATERAL TABLE(split(name))", "table function split is not supported"),
            ("SELECT SUM(id) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM t", "FOLLOWING"),
            ("SELECT LEAD(id) OVER (ORDER BY ts) FROM t", "LEAD on a stream"),
            ("SELECT SUM(id) OVER (ORDER BY id) FROM t", "ascending time attribute"),
            ("SELECT id FROM t ORDER BY name", "Add a LIMIT"),
            ("SELECT id FROM t WHERE COUNT(*) > 1", "aggregate COUNT cannot stand here"),
            ("SELECT id FROM t x WHERE id = (SELECT MAX(id) FROM t WHERE id < x.id)", "outer column"),
            ("SELECT * FROM t x JOIN t FOR SYSTEM_TIME AS OF x.ts y ON x.id = y.id", "versioned table"),
            ("SELECT TUMBLE_END(ts, INTERVAL '2' DAY) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' DAY)", "same arguments"),
            ("SELECT 1 FROM t GROUP BY TUMBLE(ts, INTERVAL '1' MONTH)", "months"),
            ("SELECT id FROM t UNION SELECT id, name FROM t", "2 columns"),
            ("SELECT \"tea\"", "single quotes"),
            ("SELECT 'tea", "never closed"),
            ("INSERT INTO t SELECT id FROM t", "takes 3: id, name, ts"),
            ("SET 'table.exec.state.tll' = '1 h'", "table.exec.state.ttl"),
            ("SET 'table.exec.state.ttl' = 'soon'", "not a duration"),
            (f"SET 'table.exec.mini-batch.size' = '{10 ** 20}'", "must be a number"),
            ("SELECT MAX(n) FROM (SELECT COUNT(*) + RAND() AS n FROM t)", "could not be taken back"),
            ("ALTER TABLE t RENAME TO u", "ALTER is not supported"),
            (T, "exists already"),
        ]:
            with self.subTest(statement):
                self.assertRegex(self.refusal(T + statement), f"(?s)line 2, column .*{words}")

    def test_deep_or_doubling_queries_are_refused_within_a_cap_on_memory_and_time(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
            resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

        many = 100_000
        doubling = "".join(f", q{n + 1} AS (TABLE q{n} UNION ALL TABLE q{n})" for n in range(60))
        for script in ["SELECT " + "(" * many, "SELECT " + "NOT " * many, "SELECT " + "- " * many + "id",
                       "SELECT 1" + " + 1" * many, "SELECT id" + "[1]" * many, "SELECT * FROM " + "(" * many,
                       "SELECT * FROM t" + ", t" * many, "TABLE t" + " EXCEPT TABLE t" * many,
                       "SELECT CAST(1 AS " + "ARRAY<" * many, "SELECT CAST(1 AS INT" + " ARRAY" * many,
                       f"WITH q0 AS (TABLE t){doubling} TABLE q60"]:
            with self.subTest(script[:30]):
                self.assertIn("nested more than", self.refusal(T + script, preexec_fn=cap))

    def test_views_that_each_use_a_column_several_times_do_not_multiply_the_work(self):
        self.write("t.csv", ROWS)
        steps = "".join(f", q{n + 1} AS (SELECT id + id - id + 1 AS id FROM q{n})" for n in range(60))
        self.assertEqual(self.rows(f"{T} WITH q0 AS (TABLE t){steps} SELECT MIN(id) FROM q60 WHERE id > 61"), [(62,)])
        self.assertIn("10000 columns", self.refusal(
            f"{T} WITH q0 AS (TABLE t){steps.replace('id + id - id + 1', 'ROW(id, id)')} TABLE q60"))

    def test_long_lists_are_not_nesting(self):
        self.write("t.csv", ROWS)
        condition = " OR ".join(f"id = {n}" for n in range(3, 2000))
        self.assertEqual(self.rows(f"{T} SELECT id FROM t WHERE {condition}"), [(3,)])
        self.assertEqual(len(self.rows(" UNION ALL ".join(f"SELECT {n}" for n in range(300)))), 300)


if __name__ == "__main__":
    unittest.main()
