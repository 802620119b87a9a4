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

SELECT
  order_id,
  COUNT(DISTINCT currency) OVER w AS currencies,
  MIN(price) OVER w AS cheapest,
  SUM(price * quantity) OVER w AS revenue
FROM orders
WINDOW w AS (PARTITION BY category ORDER BY order_time ROWS BETWEEN 3 PRECEDING AND CURRENT ROW);
