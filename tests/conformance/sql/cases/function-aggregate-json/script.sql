CREATE TABLE t (k STRING, name STRING, i INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  k,
  JSON_OBJECTAGG(KEY name VALUE i) AS members,
  JSON_ARRAYAGG(i) AS items
FROM t
GROUP BY k;
