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

CREATE TABLE clicks (
  user_id BIGINT,
  url STRING,
  device ROW<os STRING, geo ROW<country STRING, city STRING>>,
  tags ARRAY<STRING>,
  load_ms INT,
  ts BIGINT,
  click_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR click_time AS click_time - INTERVAL '10' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/clicks.json',
  'format' = 'json'
);

SELECT quantity AS n FROM orders
UNION
SELECT points FROM users WHERE user_id < 10
EXCEPT
SELECT user_id FROM clicks INTERSECT SELECT user_id FROM orders WHERE currency = 'CHF';
