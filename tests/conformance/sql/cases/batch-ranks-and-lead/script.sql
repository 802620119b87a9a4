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

SELECT
  user_id,
  RANK() OVER (PARTITION BY verified ORDER BY city) AS by_city,
  DENSE_RANK() OVER (PARTITION BY verified ORDER BY city DESC) AS by_city_backwards,
  LEAD(name) OVER (ORDER BY user_id) AS next_name,
  SUM(points) OVER (PARTITION BY city) AS city_points,
  COUNT(*) OVER (ORDER BY user_id RANGE BETWEEN 3 PRECEDING AND CURRENT ROW) AS near
FROM users;
