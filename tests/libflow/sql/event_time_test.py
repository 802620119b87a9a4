"""Late rows, and the order in which input comes."""

import unittest

from scripts import ScriptTest, at, table

EVENTS = "id INT, name STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts"
COUNTS = ("SELECT window_start, COUNT(*) FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '10' SECOND) "
          "GROUP BY window_start, window_end")


def events(*seconds):
    return [(second, "a", at(second)) for second in seconds]


def late(second):
    return {"id": second, "name": "a", "ts": at(second)}


class Traps(ScriptTest):
    def test_a_file_of_earlier_times_is_not_late_for_being_read_second(self):
        self.write("in/a.csv", events(100, 110))
        self.write("in/b.csv", events(1, 11))
        for parallelism in (1, 2):
            rows = self.rows(table("events", EVENTS, "in") + COUNTS, "-p", parallelism)
            self.assertEqual(rows, [(at(start), 1) for start in (0, 10, 100, 110)])
            self.assertEqual(self.late_rows(), [])

    def test_a_time_in_the_far_future_reaches_its_window_and_makes_nothing_late(self):
        self.write("events.csv", [*events(1, 2), (0, "a", "2100-01-01 00:00:00"), *events(3, 4, 15)])
        rows = self.rows(table("events", EVENTS) + COUNTS)
        self.assertEqual(rows, [(at(0), 4), (at(10), 1), ("2100-01-01 00:00:00", 1)])
        self.assertEqual(self.late_rows(), [])
        self.assertIn("2100", self.stderr)

    def test_a_late_row_is_kept_whole_and_counted_in_the_summary(self):
        self.write("events.csv", events(1, 15, 2))
        self.assertEqual(self.rows(table("events", EVENTS) + COUNTS), [(at(0), 1), (at(10), 1)])
        self.assertEqual(self.late_rows(), [late(2)])
        self.assertRegex(self.stderr, r"late +1\b")

    def test_newest_first_input_is_kept_as_late_with_a_warning_and_is_right_as_a_batch(self):
        self.write("events.csv", events(*range(299, -1, -1)))
        script = table("events", EVENTS) + COUNTS
        totals = [(at(start), 10) for start in range(0, 300, 10)]
        self.assertEqual(self.rows(script), totals[-1:])
        self.assertEqual(len(self.late_rows()), 290)
        self.assertIn("--batch", self.stderr)
        self.assertEqual(self.rows(script, "--batch"), totals)
        no_watermark = table("events", "id INT, name STRING, ts TIMESTAMP(3)")
        self.assertEqual(self.rows("SET 'execution.runtime-mode' = 'batch';" + no_watermark + COUNTS), totals)


class LateRows(ScriptTest):
    def check(self, query, rows, seconds=(1, 15, 15, 2, 16)):
        self.write("events.csv", events(*seconds))
        self.assertCountEqual(self.rows(table("events", EVENTS) + query), rows)
        self.assertEqual(self.late_rows(), [late(2)])

    def test_over_takes_rows_of_one_time_together_and_sets_earlier_ones_aside(self):
        self.check("SELECT id, COUNT(*) OVER (ORDER BY ts) FROM events", [(1, 1), (15, 3), (15, 3), (16, 4)])

    def test_a_first_row_that_comes_after_another_was_given_is_late(self):
        self.check("SELECT id FROM events QUALIFY ROW_NUMBER() OVER (PARTITION BY name ORDER BY ts) = 1", [(3,)],
                   (3, 15, 4, 2))

    def test_sessions(self):
        self.check("SELECT COUNT(*) FROM events GROUP BY SESSION(ts, INTERVAL '3' SECOND)", [(1,), (3,)])

    def test_order_by_time_sorts_what_is_on_time(self):
        self.write("events.csv", events(3, 1, 9, 7, 2, 8))
        delayed = table("events", EVENTS + " - INTERVAL '2' SECOND")
        rows = self.run_script(delayed + "SELECT * FROM events ORDER BY ts")
        self.assertEqual([row["id"] for row in rows], [1, 3, 7, 8, 9])
        self.assertEqual(self.late_rows(), [late(2)])

    def test_a_version_that_is_out_of_order_but_on_time_is_joined_through_a_view(self):
        self.write("events.csv", events(2))
        self.write("rates.csv", events(3, 1))
        script = table("events", EVENTS) + table("rates", EVENTS + " - INTERVAL '1' HOUR") + """
            CREATE VIEW v AS SELECT * FROM rates QUALIFY ROW_NUMBER() OVER (PARTITION BY name ORDER BY ts DESC) = 1;
            SELECT v.id FROM events e LEFT JOIN v FOR SYSTEM_TIME AS OF e.ts ON e.name = v.name"""
        for mode in ("streaming", "batch"):
            self.assertEqual(self.rows(f"SET 'execution.runtime-mode' = '{mode}';" + script), [(1,)])

    def test_a_row_without_a_time_is_an_error_at_its_line(self):
        self.write("events.csv", [*events(1), (2, "a", None)])
        self.run_script(table("events", EVENTS) + COUNTS, code=1)
        self.assertRegex(self.stderr, r"(?s)events.csv:2.*event time is NULL|event time is NULL.*events.csv:2")


if __name__ == "__main__":
    unittest.main()
