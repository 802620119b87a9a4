"""What functions do where flow differs from Flink. The conformance cases hold the rest."""

import re
import unittest

from scripts import ROOT, ScriptTest, table


class Functions(ScriptTest):
    def failure(self, columns, row, expression):
        self.write("t.csv", [[None] * len(row), row])
        definition = table("t", columns, options=", 'csv.null-literal' = ''")
        self.run_script(definition + f"SELECT {expression} FROM t", code=1)
        return self.stderr

    def test_a_result_that_does_not_fit_names_the_expression_and_the_row(self):
        for columns, value, expression in [("a INT", 2 ** 31 - 1, "a + 1"),
                                           ("a INT", -2 ** 31, "-a"),
                                           ("a INT", -2 ** 31, "ABS(a)"),
                                           ("a BIGINT", -2 ** 63, "a / -1"),
                                           ("a BIGINT", 2 ** 62, "(a - 1) * 4"),
                                           ("a TINYINT", 125, "ROUND(a, -1)"),
                                           ("a INT", 0, "7 % a"),
                                           ("a DECIMAL(38, 0)", 10 ** 20, "a * a"),
                                           ("a DECIMAL(5, 2)", "999.99", "CAST(a AS DECIMAL(4, 1))"),
                                           ("a DOUBLE", "NaN", "CAST(a AS INT)"),
                                           ("a STRING", "12 pcs", "CAST(a AS INT)"),
                                           ("a INT", 2 ** 31 - 1, "REPEAT('ab', a)"),
                                           ("a STRING", "(?=x)", "REGEXP('x', a)"),
                                           ("a INT", 9000, "TIMESTAMPADD(YEAR, a, DATE '2024-01-01')")]:
            with self.subTest(expression):
                message = self.failure(columns, [value], expression).replace("'YEAR'", "YEAR")
                self.assertIn(expression + ": ", message)
                self.assertIn("t.csv:2", message)

    def test_a_sum_that_does_not_fit_is_an_error_but_its_mean_is_not(self):
        values = f"FROM (VALUES ({2 ** 63 - 1}), ({2 ** 63 - 3})) AS v (n)"
        self.assertEqual(self.rows("SELECT AVG(n) " + values), [(2 ** 63 - 2,)])
        self.run_script("SELECT SUM(n) " + values, code=1)
        self.assertIn("SUM(n): overflow", self.stderr)

    def test_an_error_in_or_above_an_aggregate_names_the_row_that_caused_it(self):
        mini_batches = "SET 'table.exec.mini-batch.enabled' = 'true';" \
                       "SET 'table.exec.mini-batch.allow-latency' = '1 h';"
        self.write("t.csv", [(1, 2 ** 30, 2 ** 62), (1, 2 ** 30 + 1, 2 ** 62 + 1), (2, 1, 1)])
        for settings, expression in [("", "SUM(i)"), ("", "SUM(DISTINCT i)"), ("", "SUM(b)"), ("", "SUM(DISTINCT b)"),
                                     ("SET 'execution.runtime-mode' = 'batch';", "SUM(DISTINCT b)"),
                                     (mini_batches, "SUM(i)"), (mini_batches, "SUM(DISTINCT b)"),
                                     (mini_batches, "1 / (COUNT(*) - 2)")]:
            with self.subTest(settings + expression):
                self.run_script(settings + table("t", "k INT, i INT, b BIGINT") +
                                f"SELECT {expression} FROM t GROUP BY k", code=1)
                self.assertIn("t.csv:2: ", self.stderr)

    def test_an_error_in_the_condition_of_a_join_names_the_row_that_is_joined(self):
        self.write("t.csv", [(1,), (2,)])
        self.run_script(table("t", "n INT") + "SELECT * FROM t x JOIN t y ON 1 / (x.n + y.n - 4) > 0", code=1)
        self.assertIn("t.csv:2: ", self.stderr)

    def test_try_cast_gives_null_for_what_does_not_fit(self):
        self.assertEqual(self.rows("SELECT TRY_CAST(300 AS TINYINT), TRY_CAST(99.95 AS DECIMAL(3, 1)), "
                                   "TRY_CAST(ARRAY['1', 'x'] AS ARRAY<INT>), TRY_CAST(1e19 AS BIGINT)"), [(None,) * 4])

    def test_a_constant_that_no_row_reaches_raises_no_error(self):
        self.assertEqual(self.rows("SELECT COALESCE(n, 1 / 0), CASE WHEN n < 0 THEN 1 / 0 ELSE 5 END, "
                                   "SUM(1 / (n - 1)) FILTER (WHERE n <> 1) FROM (VALUES (1)) AS v (n) GROUP BY n"),
                         [(1, 5, None)])

    def test_a_variance_keeps_its_digits_far_from_zero(self):
        self.assertEqual(self.rows("SELECT VAR_SAMP(1e12 + n) FROM (VALUES (1), (2), (3)) AS v (n)"), [("1.0",)])

    def test_decimals_that_no_one_type_holds_compare_exactly(self):
        self.assertEqual(self.rows(f"SELECT {10 ** 30} > 0.{'0' * 30}1, CAST(0 AS DECIMAL(38, 0)) = 0.{'0' * 30}1"),
                         [(True, False)])

    def test_a_pattern_of_one_class_matches_as_any_other_does(self):
        texts = ["", "a1 b22  c", "é1ü 2+3,,ß", "++]-^", "日本"]
        patterns = ["[0-9]", "[^0-9]", "[^a-z]+", r"\s+", r"\W", r"\+", r"\++", ",", ",+", "é", r"[\]^-]+", "[é1]"]
        self.write("t.csv", [[f'"{text}"', f'"{pattern}"'] for text in texts for pattern in patterns])
        script = table("t", "s STRING, p STRING") + "SELECT s, p, REGEXP_REPLACE(s, p, '#') FROM t"
        self.assertCountEqual(self.rows(script),
                              [(text, pattern, re.sub(pattern, "#", text, flags=re.ASCII))
                               for text in texts for pattern in patterns])

    def test_a_literal_pattern_that_is_wrong_is_refused_though_no_row_would_reach_it(self):
        for expression in ["REGEXP_EXTRACT(s, '(?<=H)e')", "JSON_VALUE(s, '$..b')", "TO_DATE(s, 'bb')",
                           "CONVERT_TZ(s, 'UTC', 'Mars')"]:
            self.run_script(f"SELECT {expression} FROM (VALUES ('a')) AS v (s) WHERE s = 'b'", code=1)
            self.assertIn("script.sql, line 1, column 8", self.stderr)

    def test_the_first_and_the_last_value_outlast_many_that_are_taken_back(self):
        self.write("t.csv", [[key] for key in [*range(50_000), *range(49_990, 50_000), *range(30_000)]])
        self.assertEqual(self.rows(table("t", "k INT") + "SELECT FIRST_VALUE(k), LAST_VALUE(k) FROM "
                                   "(SELECT k, COUNT(*) AS n FROM t GROUP BY k) WHERE n = 1", "-p", 1),
                         [(30_000, 49_989)])

    def test_text_is_a_number_in_a_list_and_an_instant_in_utc(self):
        self.assertEqual(self.rows("SELECT 2 IN ('1', '2'), TO_TIMESTAMP_LTZ('2024-01-01 00:00:00')",
                                   "--time-zone", "+01:00"), [(True, "2024-01-01 00:00:00Z")])

    def test_a_wrong_call_says_what_the_function_takes(self):
        self.assertIn("It takes (STRING, INT, STRING).", self.failure("a INT", [1], "LPAD(a, 2)"))
        self.assertIn("Did you mean 'SUBSTRING'?", self.failure("a INT", [1], "SUBSTRNG(a, 2)"))
        self.assertIn("cannot mix INT and STRING", self.failure("a INT", [1], "a = '1'"))

    def test_the_manual_names_every_function(self):
        manual = set(re.findall(r"[A-Z][A-Z_0-9]*", (ROOT / "docs" / "sql-functions.md").read_text()))
        words = {word for (name,) in self.rows("SHOW FUNCTIONS") for word in re.findall(r"\w+", name.upper())}
        self.assertIn("REGEXP_EXTRACT", words)
        self.assertEqual(words - manual, set())


if __name__ == "__main__":
    unittest.main()
