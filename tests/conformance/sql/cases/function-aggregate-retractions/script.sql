CREATE TABLE t (k STRING, i INT) WITH ('connector' = 'filesystem', 'path' = 'rows.csv', 'format' = 'csv');

SELECT
  MIN(total) AS lowest, MAX(CAST(total AS STRING)) AS last_as_text, COUNT(DISTINCT total) AS different,
  AVG(CAST(total AS DOUBLE)) AS mean, ROUND(VAR_POP(CAST(total AS DOUBLE)), 6) AS spread, FIRST_VALUE(k) FILTER (WHERE total IN (7, 90)) AS oldest,
  LAST_VALUE(k) FILTER (WHERE total IN (1, 10)) AS newest, LISTAGG(k) FILTER (WHERE total >= 10) AS listed,
  COLLECT(total) IS NULL AS empty_bag
FROM (SELECT k, SUM(i) AS total FROM t GROUP BY k);
