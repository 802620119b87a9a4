CREATE TABLE t (line STRING)
WITH (
  'connector' = 'filesystem',
  'path' = 'app.log',
  'format' = 'raw'
);

SELECT line, CHAR_LENGTH(line) AS chars FROM t;
