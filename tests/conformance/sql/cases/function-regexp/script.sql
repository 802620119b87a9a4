CREATE TABLE t (s STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  REGEXP_EXTRACT(s, '[0-9]+') AS first_number,
  REGEXP_EXTRACT(s, '([a-z]+)([0-9]+)?', 2) AS second_group,
  REGEXP_EXTRACT(s, '(?<word>[a-z]+)', 1) AS named,
  REGEXP_EXTRACT_ALL(s, '([a-z])([0-9])', 2) AS digits,
  REGEXP_EXTRACT_ALL(s, '([0-9]+)') AS numbers,
  REGEXP_REPLACE(s, '([a-z]+)([0-9]+)', '$2:$1') AS swapped,
  REGEXP_REPLACE(s, '[0-9]*', '-') AS empty_matches,
  REGEXP_REPLACE(s, '\s+', '\_') AS spaces,
  REGEXP_COUNT(s, '[a-z]{2}') AS pairs,
  REGEXP_INSTR(s, '[0-9]') AS digit_at,
  REGEXP_SUBSTR(s, '(?i)[A-C]+') AS letters,
  REGEXP(s, '^\w+$') AS is_word
FROM t;
