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

SELECT currency, COUNT(*) AS buyers, SUM(price) AS total
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY order_time DESC) AS rn FROM orders)
WHERE rn = 1
GROUP BY currency;
