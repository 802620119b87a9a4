CREATE TABLE t (k STRING, i INT, x DOUBLE, d DECIMAL(6, 2), s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  k,
  VAR_POP(i) AS var_pop_i,
  VAR_SAMP(i) AS var_samp_i,
  STDDEV_POP(i) AS deviation_i,
  VAR_POP(x) AS var_pop_x,
  STDDEV_SAMP(x) AS deviation_x,
  CAST(VAR_POP(d) AS DECIMAL(10, 4)) AS var_pop_d,
  CAST(AVG(d) AS STRING) AS mean_d,
  AVG(DISTINCT i) AS mean_of_distinct,
  SUM(DISTINCT d) FILTER (WHERE i < 10) AS filtered,
  PERCENTILE(x, 0.25) AS quartile
FROM t
GROUP BY k;
