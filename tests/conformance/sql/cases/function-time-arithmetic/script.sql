CREATE TABLE t (ts TIMESTAMP(3), d DATE, tm TIME, n INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  n,
  TIMESTAMPADD(MONTH, n, ts) AS months_on,
  TIMESTAMPADD(WEEK, n, d) AS weeks_on,
  TIMESTAMPADD(HOUR, n, d) AS hours_on,
  TIMESTAMPADD(QUARTER, n, d) AS quarters_on,
  ts - INTERVAL '1 02:03:04.5' DAY TO SECOND AS earlier,
  ts + INTERVAL '1-2' YEAR TO MONTH AS later,
  ts + n * INTERVAL '10' MINUTE AS scaled,
  d + INTERVAL '3' DAY AS three_days,
  tm + INTERVAL '45' MINUTE AS wrapped,
  TIMESTAMPDIFF(MONTH, ts, TIMESTAMP '2024-02-29 10:00:00') AS months_to,
  TIMESTAMPDIFF(HOUR, ts, TIMESTAMP '2024-02-29 10:00:00') AS hours_to,
  TIMESTAMPDIFF(WEEK, d, DATE '2023-06-01') AS weeks_to,
  TIMESTAMPDIFF(DAY, d, ts) AS days_between
FROM t;
