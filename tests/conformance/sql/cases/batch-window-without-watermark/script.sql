SET 'execution.runtime-mode' = 'batch';

CREATE TABLE users (
  user_id BIGINT,
  name STRING,
  email STRING,
  city STRING,
  born DATE,
  verified BOOLEAN,
  points INT,
  balance DECIMAL(8, 2),
  score DOUBLE,
  joined TIMESTAMP(3)
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/users.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

SELECT window_start, COUNT(*) AS n
FROM TABLE(TUMBLE(TABLE users, DESCRIPTOR(joined), INTERVAL '30' DAY))
GROUP BY window_start, window_end
ORDER BY n DESC, window_start
LIMIT 5;
