CREATE TABLE t (ts TIMESTAMP(6), d DATE, tm TIME)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  ts,
  EXTRACT(MILLISECOND FROM ts) AS millis,
  EXTRACT(MICROSECOND FROM ts) AS micros,
  EXTRACT(EPOCH FROM ts) AS epoch_seconds,
  CAST(ts AS STRING) AS six,
  CAST(CAST(ts AS TIMESTAMP(2)) AS STRING) AS two,
  CAST(CAST(ts AS TIMESTAMP(9)) AS STRING) AS nine,
  CAST(tm AS STRING) AS tm_text,
  CEIL(CAST(ts AS TIMESTAMP(3)) TO MINUTE) AS next_minute,
  CEIL(d TO YEAR) AS next_year,
  ts > CAST(ts AS TIMESTAMP(3)) AS has_micros,
  DATE_FORMAT(ts, 'ss.SSSSSS') AS printed
FROM t;
