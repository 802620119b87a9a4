"""SQL scripts on a cluster."""

import unittest

from real_cluster import ClusterTest

SCRIPT = """
CREATE TABLE numbers (n INT, word STRING) WITH (
  'connector' = 'datagen', 'rows-per-second' = '1000000',
  'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '9000');
CREATE TABLE kept (n INT, word STRING, rest INT) PARTITIONED BY (rest)
WITH ('connector' = 'filesystem', 'path' = 'kept', 'format' = 'json');
INSERT INTO kept SELECT n, NULLIF(word, word), n % 3 FROM numbers;
SET 'execution.runtime-mode' = 'batch';
SELECT COALESCE(word, 'rest ') || CAST(rest AS STRING) AS label, SUM(n * 0.5) AS half FROM kept GROUP BY word, rest;
"""


class Scripts(ClusterTest):
    def test_each_query_of_a_script_is_a_job_whose_rows_cross_between_workers_and_reach_the_client(self):
        self.start_cluster(task_managers=2)
        (self.work / "script.sql").write_text(SCRIPT)
        output, errors = self.flow("sql", "-f", "script.sql", "--format", "csv", "-p", 2)
        self.assertEqual(sorted(output.splitlines()),
                         ["label,half", "rest 0,6752250.0", "rest 1,6749250.0", "rest 2,6750750.0"])
        self.assertEqual(errors.count("submitted as job"), 2)


if __name__ == "__main__":
    unittest.main()
