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

CREATE VIEW firsts AS
SELECT product, order_time
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY product, user_id ORDER BY order_time) AS rn FROM orders)
WHERE rn = 1;

SELECT window_start, COUNT(*) AS n
FROM TABLE(TUMBLE(TABLE firsts, DESCRIPTOR(order_time), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end;
