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

SELECT category, user_id, place, cheapest
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY category ORDER BY cheapest DESC, user_id) AS place
  FROM (SELECT category, user_id, MIN(price) AS cheapest FROM orders GROUP BY category, user_id)
)
WHERE place < 4;
