CREATE TABLE t (ts TIMESTAMP(3), s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  DATE_FORMAT(ts, 'EEEE, MMMM d, yyyy ''at'' h:mm a') AS worded,
  DATE_FORMAT(ts, 'yyyyMMdd''T''HHmmss') AS compact,
  DATE_FORMAT(ts, 'YYYY-ww D Q k K S') AS rare,
  DATE_FORMAT(CAST(ts AS STRING), 'dd/MM/yy') AS from_text,
  TO_TIMESTAMP(s, 'M/d/yyyy H:mm') AS parsed,
  TO_TIMESTAMP(DATE_FORMAT(ts, 'yyyyMMddHHmmss'), 'yyyyMMddHHmmss') AS round_trip,
  TO_TIMESTAMP(DATE_FORMAT(ts, 'dd MMM yyyy'), 'dd MMM yyyy') AS day_only,
  TO_TIMESTAMP(CAST(ts AS STRING)) AS usual,
  TO_DATE(CAST(ts AS STRING)) AS usual_date,
  UNIX_TIMESTAMP(s, 'M/d/yyyy H:mm') AS seconds_since,
  UNIX_TIMESTAMP(CAST(ts AS STRING)) AS whole_seconds
FROM t;
