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

SELECT a.user_id AS low, b.user_id AS high, b.city
FROM users AS a RIGHT JOIN users AS b ON a.city = b.city AND a.user_id + 40 < b.user_id;
