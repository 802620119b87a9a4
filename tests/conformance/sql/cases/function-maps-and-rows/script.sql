CREATE TABLE t (m MAP<STRING, INT>, r ROW<x INT, y STRING>, k STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  k,
  m[k] AS looked_up,
  CARDINALITY(m) AS entries,
  MAP_KEYS(m) AS all_keys,
  MAP_VALUES(m) AS all_values,
  MAP_ENTRIES(m) AS all_entries,
  MAP['one', 1, 'two', r.x] AS made,
  MAP_FROM_ARRAYS(ARRAY['p', 'q'], ARRAY[k, r.y]) AS zipped,
  MAP_UNION(m, MAP['a', 7]) AS merged,
  CAST(m AS STRING) AS map_text,
  CAST(r AS STRING) AS row_text,
  CAST(r AS ROW<u DOUBLE, v STRING>) AS widened,
  ROW(k, 1) AS pair,
  ELEMENT(ARRAY[k]) AS sole
FROM t;
