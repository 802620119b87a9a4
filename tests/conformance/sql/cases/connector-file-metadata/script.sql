CREATE TABLE t (n INT, file_name STRING METADATA FROM 'file.name' VIRTUAL, `file.size` BIGINT METADATA VIRTUAL)
WITH (
  'connector' = 'filesystem',
  'path' = 'logs',
  'format' = 'csv'
);

SELECT * FROM t;
