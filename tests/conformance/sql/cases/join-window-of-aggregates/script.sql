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

SELECT o.window_end, o.n, p.total
FROM (
  SELECT window_start, window_end, COUNT(*) AS n
  FROM TABLE(HOP(TABLE orders, DESCRIPTOR(order_time), INTERVAL '20' SECOND, INTERVAL '40' SECOND))
  GROUP BY window_start, window_end
) AS o LEFT JOIN (
  SELECT window_start, window_end, SUM(amount) AS total
  FROM TABLE(HOP(TABLE payments, DESCRIPTOR(pay_time), INTERVAL '20' SECOND, INTERVAL '40' SECOND))
  WHERE `method` = 'invoice'
  GROUP BY window_start, window_end
) AS p ON o.window_start = p.window_start AND o.window_end = p.window_end;
