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

CREATE TABLE payments (
  payment_id BIGINT,
  order_id STRING,
  amount DECIMAL(10, 2),
  `method` STRING,
  pay_time TIMESTAMP(3),
  WATERMARK FOR pay_time AS pay_time - INTERVAL '5' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/payments.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

CREATE VIEW ledger AS
SELECT 'order' AS kind, price AS amount, order_time AS booked FROM orders
UNION ALL
SELECT `method`, amount, pay_time FROM payments;

SELECT window_start, kind, SUM(amount) AS total
FROM TABLE(TUMBLE(TABLE ledger, DESCRIPTOR(booked), INTERVAL '2' MINUTE))
GROUP BY window_start, window_end, GROUPING SETS ((kind), ());
