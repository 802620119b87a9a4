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

SELECT a.city, a.n, b.n AS verified_n, t.everyone
FROM (SELECT city, COUNT(*) AS n FROM users GROUP BY city) AS a
JOIN (SELECT city, COUNT(*) AS n FROM users WHERE verified GROUP BY city) AS b ON a.city IS NOT DISTINCT FROM b.city
CROSS JOIN (SELECT COUNT(*) AS everyone FROM users) AS t;
