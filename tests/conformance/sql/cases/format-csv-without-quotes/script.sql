CREATE TABLE t (id INT, s STRING, ok BOOLEAN)
WITH (
  'connector' = 'filesystem',
  'path' = 'rows.tsv',
  'format' = 'csv',
  'csv.field-delimiter' = '\t',
  'csv.disable-quote-character' = 'true',
  'csv.null-literal' = '\N'
);

SELECT * FROM t;
