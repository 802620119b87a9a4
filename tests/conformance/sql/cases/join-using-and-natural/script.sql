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

CREATE TABLE payments (
  payment_id BIGINT,
  order_id STRING,
  amount DECIMAL(10, 2),
  `method` STRING,
  pay_time TIMESTAMP(3),
  WATERMARK FOR pay_time AS pay_time - INTERVAL '5' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/payments.csv',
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

SELECT *
FROM (SELECT order_id, user_id, price FROM orders WHERE price > 130) AS o
FULL JOIN (SELECT order_id, amount FROM payments WHERE amount > 250) AS p USING (order_id)
NATURAL LEFT JOIN (SELECT user_id, name FROM users) AS u;
