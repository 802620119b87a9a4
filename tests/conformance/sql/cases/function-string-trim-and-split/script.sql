CREATE TABLE t (s STRING, n INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  BTRIM(s, ' ac') AS both_ends,
  LTRIM(s, ' p') AS l,
  RTRIM(s, 'ト n') AS r,
  TRIM(TRAILING 'c' FROM s) AS t,
  SPLIT(s, ',') AS parts,
  SPLIT_INDEX(s, ',', 2) AS third,
  SPLIT_INDEX(s, ' in ', 1) AS after_in,
  TRANSLATE(s, 'aöの,', 'AO') AS translated,
  STARTSWITH(s, 'a,') AS starts,
  ENDSWITH(s, '') AS ends,
  ELT(n, 'one', s, 'three') AS chosen,
  CONCAT_WS('-', s, CAST(n AS STRING), '') AS joined,
  CAST(s AS VARCHAR(4)) AS cut,
  CAST(s AS CHAR(9)) AS fixed
FROM t;
