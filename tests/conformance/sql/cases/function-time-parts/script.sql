CREATE TABLE t (ts TIMESTAMP(6), d DATE, tm TIME)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  ts,
  EXTRACT(CENTURY FROM d) AS century_part,
  EXTRACT(DECADE FROM d) AS decade_part,
  EXTRACT(ISOYEAR FROM d) AS isoyear_part,
  EXTRACT(WEEK FROM d) AS week_part,
  EXTRACT(DOY FROM d) AS doy_part,
  EXTRACT(DOW FROM d) AS dow_part,
  EXTRACT(ISODOW FROM d) AS isodow_part,
  EXTRACT(HOUR FROM tm) AS tm_hour,
  EXTRACT(SECOND FROM tm) AS tm_second,
  FLOOR(d TO WEEK) AS week_start,
  FLOOR(d TO QUARTER) AS quarter_start,
  FLOOR(TIMESTAMPADD(DAY, 1, ts) TO MONTH) AS month_start,
  FLOOR(tm TO HOUR) AS hour_start
FROM t;
