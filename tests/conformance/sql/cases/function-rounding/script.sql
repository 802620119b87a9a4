CREATE TABLE t (x DOUBLE, d DECIMAL(8, 3), i INT, n INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  i,
  ROUND(x, 2) AS x2,
  ROUND(x, n) AS xn,
  ROUND(x) AS x0,
  TRUNCATE(x, 2) AS xt,
  ROUND(i, -2) AS i2,
  TRUNCATE(i, -2) AS it,
  CAST(ROUND(d, 2) AS STRING) AS d2,
  CAST(ROUND(d) AS STRING) AS d0,
  CAST(ROUND(d, 5) AS STRING) AS d5,
  CAST(CEIL(d) AS STRING) AS up,
  CAST(SIGN(d) AS STRING) AS direction,
  CAST(ABS(d) AS STRING) AS magnitude,
  CAST(x AS STRING) AS x_text,
  CAST(CAST(LEAST(x, 25000000) AS FLOAT) AS STRING) AS float_text,
  CAST(x AS DECIMAL(20, 2)) AS x_decimal
FROM t;
