CREATE TABLE t (id INT, s STRING, u STRING)
WITH (
  'connector' = 'filesystem',
  'path' = 'rows.csv',
  'format' = 'csv',
  'csv.field-delimiter' = '|',
  'csv.quote-character' = '~',
  'csv.escape-character' = '\'
);

SELECT * FROM t;
