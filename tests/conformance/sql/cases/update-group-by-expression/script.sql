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

SELECT UPPER(category) || '!' AS label, user_id % 3 + 1 AS bucket, SUM(quantity) / COUNT(*) AS mean
FROM orders
GROUP BY UPPER(category), user_id % 3
HAVING MIN(price) < 20;
