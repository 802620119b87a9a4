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

SELECT a.order_id AS earlier, b.order_id AS later
FROM orders AS a JOIN orders AS b
  ON a.user_id = b.user_id AND b.order_time > a.order_time AND b.order_time <= a.order_time + INTERVAL '20' SECOND;
