CREATE TABLE t (k STRING, i INT, x DOUBLE, d DECIMAL(6, 2), s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  k,
  LISTAGG(s) AS listed,
  LISTAGG(DISTINCT s, '|') AS listed_once,
  ARRAY_AGG(i) AS gathered,
  COLLECT(s) AS counted,
  FIRST_VALUE(x) AS first_x,
  LAST_VALUE(s) AS last_s,
  MIN(s) AS least_s,
  MAX(d) AS most_d
FROM t
GROUP BY k;
