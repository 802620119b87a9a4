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

CREATE VIEW paid AS
SELECT o.category, o.order_time, p.amount
FROM orders AS o JOIN payments AS p ON o.order_id = p.order_id
WHERE p.pay_time >= o.order_time AND p.pay_time <= o.order_time + INTERVAL '1' MINUTE;

SELECT window_start, category, SUM(amount) AS total
FROM TABLE(TUMBLE(TABLE paid, DESCRIPTOR(order_time), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end, category;
