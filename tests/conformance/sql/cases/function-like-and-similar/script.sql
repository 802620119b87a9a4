CREATE TABLE t (s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  s LIKE '%' AS anything,
  s LIKE 'a%c%5' AS pieces,
  s LIKE '_rger _' AS singles,
  s LIKE '%#% off#_%' ESCAPE '#' AS escaped,
  s LIKE 'a.b%' AS full_stop,
  s LIKE 'line%k' AS across_lines,
  s NOT LIKE '%e%' AS no_e,
  s SIMILAR TO '[a-z]+[0-9]{2}%' AS similar_1,
  s SIMILAR TO '(ab|50)%' AS similar_2
FROM t;
