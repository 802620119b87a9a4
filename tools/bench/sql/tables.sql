-- Goes before each script in cases/.
SET 'parallelism.default' = '${parallelism}';
SET 'table.exec.mini-batch.size' = '100000';
SET 'table.exec.mini-batch.allow-latency' = '1 s';

CREATE TABLE orders (
  order_id BIGINT, user_id BIGINT, product_id BIGINT, amount BIGINT, order_time TIMESTAMP(3), page STRING,
  WATERMARK FOR order_time AS order_time - INTERVAL ${delay}
) WITH ('connector' = 'filesystem', 'path' = '${orders}', 'format' = 'csv');

CREATE TABLE payments (
  order_id BIGINT, paid BIGINT, pay_time TIMESTAMP(3),
  WATERMARK FOR pay_time AS pay_time - INTERVAL ${delay}
) WITH ('connector' = 'filesystem', 'path' = '${payments}', 'format' = 'csv');

CREATE TABLE wide_orders (
  n1 BIGINT, n2 BIGINT, n3 BIGINT, n4 BIGINT, n5 BIGINT, n6 INT, n7 INT, n8 INT, n9 INT, n10 INT,
  d1 DECIMAL(10, 2), d2 DECIMAL(10, 2), d3 DECIMAL(10, 2), f1 DOUBLE, f2 DOUBLE, f3 DOUBLE, b1 BOOLEAN, b2 BOOLEAN,
  s1 STRING, s2 STRING, s3 STRING, s4 STRING, s5 STRING, s6 STRING, s7 STRING, s8 STRING, s9 STRING, s10 STRING,
  t1 TIMESTAMP(3), t2 DATE
) WITH ('path' = '${wide_orders}') LIKE orders (OVERWRITING OPTIONS);
