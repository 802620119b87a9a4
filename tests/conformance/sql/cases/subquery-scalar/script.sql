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

SELECT order_id, price - (SELECT MIN(price) FROM orders) AS above_cheapest
FROM orders AS o
WHERE price > (SELECT AVG(price) * 1.5 FROM orders AS i WHERE i.category = o.category);
