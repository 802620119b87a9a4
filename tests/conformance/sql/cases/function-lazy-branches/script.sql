CREATE TABLE t (a INT, b INT, s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  a,
  b,
  CASE WHEN b = 0 THEN NULL ELSE a / b END AS guarded,
  b <> 0 AND a / b > 1 AS and_guard,
  b = 0 OR a / b > 1 AS or_guard,
  a / NULLIF(b, 0) AS null_divisor,
  IF(s = 'x', -1, CAST(s AS INT)) AS parsed,
  a IN (7, b) AS in_columns,
  a NOT IN (1, 2, CAST(NULL AS INT)) AS not_in_null,
  a IS NOT DISTINCT FROM b AS alike,
  (a > b) IS NOT FALSE AS maybe
FROM t;
