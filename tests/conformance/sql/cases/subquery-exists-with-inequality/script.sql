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

SELECT order_id, user_id, price
FROM orders AS o
WHERE NOT EXISTS (SELECT 1 FROM orders AS d WHERE d.user_id = o.user_id AND d.price > o.price)
  AND (user_id, category) IN (SELECT user_id, category FROM orders WHERE quantity > 4);
