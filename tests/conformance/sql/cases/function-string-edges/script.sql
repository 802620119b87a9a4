CREATE TABLE t (s STRING, n INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  n,
  UPPER(s) AS up,
  SUBSTRING(s, n) AS from_n,
  SUBSTRING(s, n, 2) AS two,
  SUBSTRING(s, -20) AS far_back,
  LEFT(s, n) AS l,
  RIGHT(s, n) AS r,
  LPAD(s, n, 'ab') AS lp,
  RPAD(s, 12, '→←') AS rp,
  REPEAT(s, n / 2) AS rep,
  OVERLAY(s PLACING '##' FROM 2 FOR 3) AS ov,
  OVERLAY(s PLACING '#' FROM 12) AS ov_late,
  LOCATE('', s) AS nothing,
  LOCATE(',', s, 3) AS comma,
  REPLACE(s, ',', '') AS no_commas,
  ASCII(s) AS code,
  CHR(n + 64) AS letter
FROM t;
