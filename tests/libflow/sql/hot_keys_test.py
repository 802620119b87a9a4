"""Joins and set operations in which one row has far more partners than a batch holds."""

import resource
import unittest

from scripts import ScriptTest, at, final_table, table

PARTNERS = 50_000
COLUMNS = "id INT, k INT, note STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR"
TABLES = table("t", COLUMNS) + f"""
CREATE VIEW many AS SELECT * FROM t WHERE id < {PARTNERS};
CREATE VIEW one AS SELECT * FROM t WHERE id = {PARTNERS};
"""


class HotKeys(ScriptTest):
    def fill(self, note):
        """The one row comes last, so that it finds its partners waiting."""
        self.write("t.csv", [(id, 7, "", at(id % 60)) for id in range(PARTNERS)] + [(PARTNERS, 7, note, at(60))])

    def test_each_pair_comes_once(self):
        self.fill("x")
        thirds = range(0, PARTNERS, 3)
        for rows, expected in [
            ("many m JOIN one o ON m.k = o.k AND (m.id + o.id) % 3 = o.id % 3", thirds),
            ("many m LEFT JOIN one o ON m.k = o.k AND (m.id + o.id) % 3 <> o.id % 3 WHERE o.id IS NULL", thirds),
            ("(SELECT *, PROCTIME() AS now FROM one) o JOIN t FOR SYSTEM_TIME AS OF o.now AS m "
             "ON m.k = o.k AND m.id < o.id", range(PARTNERS)),
            ("many m WHERE k IN (SELECT k FROM one)", range(PARTNERS)),
            ("many m JOIN one o ON m.k = o.k AND m.ts BETWEEN o.ts - INTERVAL '30' SECOND AND o.ts",
             [id for id in range(PARTNERS) if id % 60 >= 30]),
        ]:
            with self.subTest(rows):
                settings = "SET 'table.exec.mini-batch.enabled' = 'true';" \
                           "SET 'table.exec.mini-batch.allow-latency' = '1 h';"
                self.assertEqual(self.rows(f"{settings}{TABLES}SELECT COUNT(*), SUM(CAST(m.id AS BIGINT)) FROM {rows}"),
                                 [(len(expected), sum(expected))])

    def test_each_row_of_a_window_that_has_no_partner_comes_once(self):
        self.write("t.csv", [(id, 7 if id % 2 else None, "", at(id % 60)) for id in range(PARTNERS + 1)])
        window = "TUMBLE(TABLE {}, DESCRIPTOR(ts), INTERVAL '1' MINUTE)"
        self.assertEqual(self.rows(f"{TABLES}SELECT m.id AS x, o.id AS y "
                                   f"FROM {window.format('many')} m FULL JOIN {window.format('one')} o "
                                   "ON m.k = o.k AND m.window_start = o.window_start AND m.window_end = o.window_end"),
                         sorted([(id, None) for id in range(PARTNERS)] + [(None, PARTNERS)], key=repr))

    def test_a_set_operation_gives_at_most_one_change_for_each_row(self):
        self.fill("")
        for operation, copies in [("INTERSECT", PARTNERS // 5), ("EXCEPT", PARTNERS - PARTNERS // 5)]:
            changes = self.run_script(f"{TABLES}SELECT k FROM many {operation} ALL SELECT k FROM many WHERE id % 5 = 0")
            self.assertLessEqual(len(changes), PARTNERS + PARTNERS // 5)
            self.assertEqual(final_table(changes), {(7,): copies})

    def test_the_copies_of_a_final_row_are_never_all_in_memory(self):
        self.fill("x" * 20_000)
        rows = "SELECT o.note FROM many m JOIN one o ON m.k = o.k EXCEPT ALL SELECT note FROM one"
        self.assertEqual(self.rows(f"SET 'execution.runtime-mode' = 'batch';{TABLES}SELECT COUNT(note) FROM ({rows})"),
                         [(PARTNERS - 1,)])
        # They take 1,000 MB.
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, 500)

    def test_the_pairs_are_never_all_in_memory(self):
        self.fill("x" * 20_000)
        for bounds in ("", "AND m.ts BETWEEN o.ts - INTERVAL '1' MINUTE AND o.ts"):
            self.run_script(f"{TABLES}CREATE TABLE pairs WITH ('connector' = 'blackhole') AS "
                            f"SELECT m.id, o.note FROM many m JOIN one o ON m.k = o.k {bounds}")
        # They take 1,000 MB.
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, 500)


if __name__ == "__main__":
    unittest.main()
