CREATE TABLE t (id INT, tags ARRAY<STRING>, sizes ARRAY<INT>, place ROW<x DOUBLE, name STRING>, tm TIME, seen TIMESTAMP_LTZ(3), payload BYTES)
WITH (
  'connector' = 'filesystem',
  'path' = 'rows.csv',
  'format' = 'csv'
);

SELECT * FROM t;
