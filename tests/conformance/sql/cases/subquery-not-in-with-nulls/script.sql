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

SELECT 'with a NULL' AS list, user_id FROM users WHERE points NOT IN (SELECT quantity FROM orders)
UNION ALL
SELECT 'without one', user_id FROM users WHERE points NOT IN (SELECT quantity * 10 FROM orders WHERE quantity > 0)
UNION ALL
SELECT 'empty', user_id FROM users WHERE user_id < 9 AND points NOT IN (SELECT quantity FROM orders WHERE price < 0);
