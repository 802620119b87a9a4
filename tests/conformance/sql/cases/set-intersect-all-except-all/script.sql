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

(SELECT 'both' AS kind, user_id FROM orders INTERSECT ALL SELECT 'both', user_id FROM clicks)
UNION ALL
(SELECT 'more' AS kind, user_id FROM clicks EXCEPT ALL SELECT 'more', user_id FROM orders WHERE price > 90);
