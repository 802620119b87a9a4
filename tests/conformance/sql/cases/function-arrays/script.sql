CREATE TABLE t (a ARRAY<INT>, b ARRAY<INT>, n INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  a,
  a[n] AS nth,
  ARRAY_CONTAINS(a, n) AS has_n,
  ARRAY_POSITION(a, n) AS n_at,
  ARRAY_APPEND(a, n) AS appended,
  ARRAY_PREPEND(a, n) AS prepended,
  ARRAY_REMOVE(a, n) AS removed,
  ARRAY_DISTINCT(a) AS once,
  ARRAY_REVERSE(a) AS backwards,
  ARRAY_CONCAT(a, b) AS both_arrays,
  ARRAY_UNION(a, b) AS united,
  ARRAY_EXCEPT(a, b) AS only_a,
  ARRAY_INTERSECT(a, b) AS common,
  ARRAY_SLICE(a, 2, -2) AS middle,
  ARRAY_SORT(a) AS ascending,
  ARRAY_SORT(a, FALSE) AS descending,
  ARRAY_MIN(a) AS lowest,
  ARRAY_MAX(a) AS highest,
  ARRAY_JOIN(CAST(a AS ARRAY<STRING>), '+', '?') AS joined,
  CAST(a AS STRING) AS printed,
  a = b AS same
FROM t;
