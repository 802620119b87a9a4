CREATE TABLE results WITH ('connector' = 'filesystem', 'path' = '${output}', 'format' = 'json') AS
SELECT * FROM orders;
