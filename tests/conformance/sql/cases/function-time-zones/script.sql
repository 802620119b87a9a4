SET 'table.local-time-zone' = 'Europe/Berlin';

CREATE TABLE t (ms BIGINT, s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  ms,
  TO_TIMESTAMP_LTZ(ms, 3) AS instant,
  TO_TIMESTAMP_LTZ(ms / 1000, 0) AS whole,
  CAST(TO_TIMESTAMP_LTZ(ms, 3) AS STRING) AS local_text,
  CAST(TO_TIMESTAMP_LTZ(ms, 3) AS TIMESTAMP(3)) AS local_time,
  CAST(TO_TIMESTAMP_LTZ(ms, 3) AS DATE) AS local_date,
  HOUR(TO_TIMESTAMP_LTZ(ms, 3)) AS local_hour,
  FLOOR(TO_TIMESTAMP_LTZ(ms + 172800000, 3) TO DAY) AS midnight,
  DATE_FORMAT(TO_TIMESTAMP_LTZ(ms, 3), 'HH:mm') AS printed,
  FROM_UNIXTIME(ms / 1000, 'yyyy-MM-dd HH:mm Z') AS with_offset,
  CAST(CAST(s AS TIMESTAMP(3)) AS TIMESTAMP_LTZ(3)) AS read_locally,
  UNIX_TIMESTAMP(s) AS seconds_since,
  CONVERT_TZ(s, 'UTC', 'Asia/Kolkata') AS in_india
FROM t;
