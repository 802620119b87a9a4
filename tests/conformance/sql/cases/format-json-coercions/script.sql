CREATE TABLE t (i INT, x FLOAT, s STRING, d DECIMAL(5, 2), m MAP<STRING, ARRAY<INT>>, ts TIMESTAMP(9), userName STRING)
WITH (
  'connector' = 'filesystem',
  'path' = 'rows.json',
  'format' = 'json'
);

SELECT * FROM t;
