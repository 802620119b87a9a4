"""Runs queries on seeded random tables, as streams and as batches, and compares their final rows with SQLite's."""

import collections
import random
import sqlite3
import unittest

from scripts import ScriptTest, at, final_table, table

COLUMNS = "id INT, k INT, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '20' SECOND"

BATCH = "SET 'execution.runtime-mode' = 'batch';"
MINI_BATCHES = "".join(f"SET 'table.exec.mini-batch.{key}' = '{value}';"
                       for key, value in {"enabled": "true", "size": 25, "allow-latency": "1 h"}.items())

# Each row of `sums` is taken back again and again, and `few` also loses rows for good.
VIEWS = """
CREATE VIEW sums AS SELECT id % 70 AS id, MIN(k) AS k, SUM(v) AS v FROM a GROUP BY id % 70;
CREATE VIEW few AS SELECT v AS id, COUNT(*) % 3 AS k, MAX(k) AS v FROM b GROUP BY v HAVING COUNT(*) % 4 <> 0;
"""

JOINS = [f"SELECT x.id AS xid, x.v AS xv, y.id AS yid FROM {left} x {kind} JOIN {right} y ON {condition}"
         for kind in ("INNER", "LEFT", "RIGHT", "FULL")
         for left, right, condition in [("sums", "few", "x.k = y.k AND x.v > 4 * y.id"),
                                        ("a", "sums", "x.v = y.v % 40 AND x.k > 2 AND y.id < 50")]]

QUERIES = JOINS + [
    "SELECT x.id, y.v FROM a x LEFT JOIN few y ON x.k = y.k WHERE x.v < 5 AND y.v IS NULL",
    "SELECT x.id AS xid, y.id AS yid FROM few x, sums y WHERE x.id > y.v",
    "SELECT k, COUNT(*), COUNT(DISTINCT v), MIN(v), MAX(v), SUM(v) FILTER (WHERE id > 30) FROM sums GROUP BY k",
    "SELECT DISTINCT k FROM few",
    "SELECT id FROM sums WHERE k IN (SELECT k FROM few)",
    "SELECT id FROM sums WHERE v NOT IN (SELECT id FROM few WHERE id IS NOT NULL)",
    "SELECT id FROM a WHERE v NOT IN (SELECT v FROM b WHERE b.k = a.k AND b.id < 30)",
    "SELECT id, v IN (SELECT v FROM b WHERE id < 25), v NOT IN (SELECT id FROM few) FROM a",
    "SELECT id FROM sums x WHERE v < 20 OR NOT EXISTS (SELECT 1 FROM few y WHERE y.k = x.k AND y.id > x.id)",
    "SELECT id, (SELECT COUNT(*) + 1 FROM few WHERE few.id = a.v), (SELECT v FROM b WHERE b.id = a.v) FROM a",
    "SELECT k FROM a GROUP BY k HAVING MAX(v) >= (SELECT MAX(v) FROM b WHERE b.k = a.k)",
    "SELECT v FROM sums INTERSECT SELECT id FROM few",
    "SELECT k, v FROM a EXCEPT SELECT k, v FROM b",
    "SELECT k FROM sums UNION SELECT v FROM few",
    "SELECT id, v FROM sums ORDER BY v DESC, id LIMIT 7 OFFSET 3",
    "SELECT v / 50 FROM sums ORDER BY v / 50 DESC LIMIT 40",
    "SELECT id, v FROM sums ORDER BY v, id LIMIT 50",
    "SELECT id FROM sums ORDER BY v NULLS LAST, id LIMIT 5",
    "SELECT * FROM (SELECT k, v, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS n FROM sums) WHERE n <= 3",
    "SELECT k, v FROM (SELECT k, v, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) AS n FROM a) WHERE n BETWEEN 2 AND 5",
    "SELECT id, SUM(v) OVER w, MIN(v) OVER w, LAG(v, 2, -1) OVER w, ROW_NUMBER() OVER w FROM a "
    "WINDOW w AS (PARTITION BY k ORDER BY ts, id ROWS BETWEEN 3 PRECEDING AND CURRENT ROW)",
    "SELECT id, MAX(v % 5) OVER w, MIN(CASE WHEN k > 1 THEN v END) OVER w FROM a "
    "WINDOW w AS (ORDER BY ts, id ROWS BETWEEN 20 PRECEDING AND CURRENT ROW)",
    "SELECT k, id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC, id) AS n FROM a) WHERE n = 1",
    "SELECT id, COUNT(v) OVER (PARTITION BY k ORDER BY ts), RANK() OVER (ORDER BY ts), DENSE_RANK() OVER (ORDER BY ts) "
    "FROM a",
]

BATCH_QUERIES = [
    "SELECT id, LEAD(v, 2) OVER (PARTITION BY k ORDER BY id), RANK() OVER (ORDER BY v DESC), SUM(v) OVER () FROM sums",
    "SELECT id, LAST_VALUE(id) OVER (PARTITION BY k ORDER BY id DESC "
    "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM a",
]

# The same in flow's words and in SQLite's.
TRANSLATED = [
    (f"SELECT a.id AS x, b.id AS y FROM a {kind} JOIN b ON a.k = b.k AND a.v <> b.v AND {ours}",
     f"SELECT a.id, b.id FROM a {kind} JOIN b ON a.k = b.k AND a.v <> b.v AND {theirs}")
    for kind in ("INNER", "FULL")
    for ours, theirs in [("b.ts > a.ts - INTERVAL '2' SECOND AND b.ts <= a.ts + INTERVAL '5' SECOND",
                          "b.second > a.second - 2 AND b.second <= a.second + 5"),
                         ("a.ts BETWEEN b.ts + INTERVAL '3' SECOND AND TIMESTAMPADD(SECOND, 9, b.ts)",
                          "a.second BETWEEN b.second + 3 AND b.second + 9")]
] + [
    ("SELECT a.id AS x, b.id AS y FROM TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND) a "
     "FULL JOIN TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '10' SECOND) b "
     "ON a.k = b.k AND a.v < b.v AND a.window_start = b.window_start AND a.window_end = b.window_end",
     "SELECT a.id, b.id FROM a FULL JOIN b ON a.k = b.k AND a.v < b.v AND a.second / 10 = b.second / 10"),
    *[(f"SELECT k, COUNT(DISTINCT v), SUM(DISTINCT id), COUNT(DISTINCT CAST(v AS STRING)), MAX(v) "
       f"FROM {kind}(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '80' SECOND) "
       "GROUP BY k, window_start, window_end",
       "SELECT k, COUNT(DISTINCT v), SUM(DISTINCT id), COUNT(DISTINCT v), MAX(v) "
       "FROM a, (SELECT 10 * id AS edge FROM b) "
       f"WHERE second < edge AND second >= {start} GROUP BY k, edge")
      for kind, start in [("HOP", "edge - 80"), ("CUMULATE", "(edge - 1) / 80 * 80")]],
    *[(f"SELECT k FROM {left} {operation} ALL SELECT k FROM {right}",
       f"SELECT k FROM (SELECT k, ROW_NUMBER() OVER (PARTITION BY k) FROM {left} {operation} "
       f"SELECT k, ROW_NUMBER() OVER (PARTITION BY k) FROM {right})")
      for operation in ("INTERSECT", "EXCEPT") for left, right in [("a", "b"), ("sums", "few")]],
    ("SELECT k, CAST(2 * PERCENTILE(v, 0.5) AS INT) FROM sums GROUP BY k",
     "SELECT k, 2 * AVG(v) FROM (SELECT k, v, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v NULLS LAST) AS n, "
     "COUNT(v) OVER (PARTITION BY k) AS size FROM sums) WHERE n IN ((size + 1) / 2, size / 2 + 1) GROUP BY k"),
    ("SELECT id, MAX(v) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL '7' SECOND PRECEDING) FROM a",
     "SELECT id, MAX(v) OVER (PARTITION BY k ORDER BY second RANGE 7 PRECEDING) FROM a"),
    ("SELECT a.id AS x, b.id AS y FROM (SELECT *, PROCTIME() AS now FROM a) a "
     "LEFT JOIN b FOR SYSTEM_TIME AS OF a.now ON a.v = b.v AND a.k < b.k",
     "SELECT a.id, b.id FROM a LEFT JOIN b ON a.v = b.v AND a.k < b.k"),
]


class AgainstSqlite(ScriptTest):
    def fill(self, seed):
        dice = random.Random(seed)
        database = sqlite3.connect(":memory:")
        self.addCleanup(database.close)

        def number(below):
            return None if dice.random() < 0.08 else dice.randrange(below)

        for name in ("a", "b"):
            rows = [(id, number(6), number(40), id + dice.randrange(15)) for id in range(300)]
            self.write(name + ".csv", [(*row[:3], at(row[3])) for row in rows])
            database.execute(f"CREATE TABLE {name} (id, k, v, second, ts AS (second))")
            database.executemany(f"INSERT INTO {name} VALUES (?, ?, ?, ?)", rows)
        database.executescript(VIEWS)
        return database

    def compare(self, seed, settings, parallelism):
        database = self.fill(seed)
        is_batch = settings == BATCH
        for ours, theirs in [(query, query) for query in QUERIES + (BATCH_QUERIES if is_batch else [])] + TRANSLATED:
            with self.subTest(ours):
                changes = self.run_script(settings + table("a", COLUMNS) + table("b", COLUMNS) + VIEWS + ours,
                                          "-p", parallelism)
                self.assertFalse(is_batch and any("op" in change for change in changes))
                expected = collections.Counter(database.execute(theirs))
                self.assertTrue(expected)
                self.assertEqual(final_table(changes), expected)

    def test_as_one_stream(self):
        self.compare(1, "", 1)

    def test_as_parallel_streams(self):
        self.compare(2, "", 3)

    def test_as_batches_without_updates(self):
        self.compare(3, BATCH, 2)

    def test_in_mini_batches(self):
        self.compare(4, MINI_BATCHES, 2)


if __name__ == "__main__":
    unittest.main()
