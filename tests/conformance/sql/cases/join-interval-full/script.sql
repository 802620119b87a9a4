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

SELECT o.order_id, p.payment_id
FROM orders AS o FULL JOIN payments AS p
  ON o.order_id = p.order_id AND o.order_time BETWEEN p.pay_time - INTERVAL '20' SECOND AND p.pay_time - INTERVAL '8' SECOND;
