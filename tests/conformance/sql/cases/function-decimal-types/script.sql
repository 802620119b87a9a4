CREATE TABLE t (a DECIMAL(38, 18), b DECIMAL(10, 4), n BIGINT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  n,
  CAST(a * a AS STRING) AS squared,
  CAST(a / b AS STRING) AS divided,
  CAST(b / n AS STRING) AS by_integer,
  CAST(n / b AS STRING) AS of_integer,
  CAST(a + n AS STRING) AS added,
  CAST(b - 0.00005 AS STRING) AS subtracted,
  CAST(b * b * b AS STRING) AS cubed,
  CAST(MOD(b, 0.75) AS STRING) AS rest,
  CAST(COALESCE(b, n) AS STRING) AS widened,
  CAST(GREATEST(b, 1.123456) AS STRING) AS largest,
  a > n AS above,
  b IN (0.0003, 5) AS listed
FROM t;
