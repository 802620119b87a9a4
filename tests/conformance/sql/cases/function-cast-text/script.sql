CREATE TABLE t (s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  TRY_CAST(s AS TINYINT) AS tiny,
  TRY_CAST(s AS DECIMAL(4, 1)) AS tenths,
  CAST(TRY_CAST(s AS FLOAT) AS STRING) AS floating,
  TRY_CAST(s AS BOOLEAN) AS truth,
  CASE WHEN s LIKE '2024-%' THEN TRY_CAST(s AS DATE) END AS as_date,
  CASE WHEN s LIKE '2024-01%' OR s LIKE '2024-1%' THEN TRY_CAST(s AS TIMESTAMP(6)) END AS as_timestamp,
  CASE WHEN s LIKE '07%' THEN CAST(s AS TIME) END AS as_time
FROM t;
