CREATE TABLE orders (
  order_id STRING,
  user_id BIGINT,
  product STRING,
  category STRING,
  quantity INT,
  price DECIMAL(10, 2),
  currency STRING,
  order_time TIMESTAMP(3),
  WATERMARK FOR order_time AS order_time - INTERVAL '5' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/orders.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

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

SELECT COALESCE(o.user_id, u.user_id) AS user_id, o.n, u.name
FROM (SELECT user_id, COUNT(*) AS n FROM orders GROUP BY user_id HAVING COUNT(*) < 12) AS o
FULL JOIN (SELECT * FROM users WHERE user_id BETWEEN 4 AND 14) AS u ON o.user_id = u.user_id AND o.n > u.user_id;
