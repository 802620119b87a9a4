CREATE TABLE results WITH ('connector' = 'filesystem', 'path' = '${output}', 'format' = 'csv') AS
SELECT * FROM orders;
