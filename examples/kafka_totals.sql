-- Reads orders from one Kafka topic, and writes each product's takings per minute to another, exactly once.
--   build/bin/flow sql -f examples/kafka_totals.sql

CREATE TABLE orders (
  product STRING,
  amount DECIMAL(10, 2),
  placed TIMESTAMP(3),
  WATERMARK FOR placed AS placed - INTERVAL '30' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'localhost:9092',
  'properties.group.id' = 'totals',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.idle-timeout' = '10 s',
  'format' = 'json'
);

CREATE TABLE totals (product STRING, window_start TIMESTAMP(3), amount DECIMAL(38, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'totals',
  'properties.bootstrap.servers' = 'localhost:9092',
  'key.format' = 'raw',
  'key.fields' = 'product',
  'value.format' = 'json'
);

INSERT INTO totals
SELECT product, window_start, SUM(amount)
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' MINUTE))
GROUP BY product, window_start, window_end;
