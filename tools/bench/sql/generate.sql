-- Writes the rows for one table of tables.sql. They are the same in each run.
CREATE TABLE dice (id BIGINT, buyer BIGINT, product BIGINT, amount BIGINT, heat DOUBLE, fate DOUBLE, site INT) WITH (
  'connector' = 'datagen', 'rows-per-second' = '1000000000', 'seed' = '${seed}',
  'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '${rows}',
  'fields.buyer.min' = '1', 'fields.buyer.max' = '${users}',
  'fields.product.min' = '1', 'fields.product.max' = '${products}',
  'fields.amount.min' = '1', 'fields.amount.max' = '100000',
  'fields.heat.min' = '0', 'fields.heat.max' = '1',
  'fields.fate.min' = '0', 'fields.fate.max' = '1',
  'fields.site.min' = '1', 'fields.site.max' = '3');

-- A row for each millisecond, shuffled within stretches of the disorder, so that no result depends on a tie.
CREATE VIEW events AS
SELECT *, 1767225600000 + id - MOD(id, ${disorder}) + MOD(id * 2654435761, ${disorder}) AS millis,
  IF(heat < ${hot}, 1, product) AS product_id
FROM dice;

-- Flink's watermarks come by the clock, so it counts some late rows. These are a day late and of no amount, which lets
-- a query leave their windows out.
CREATE VIEW orders AS
SELECT id AS order_id, buyer AS user_id, product_id, IF(fate < ${late}, 0, amount) AS amount,
  CAST(TO_TIMESTAMP_LTZ(millis - IF(fate < ${late}, 86400000, 0), 3) AS TIMESTAMP(3)) AS order_time,
  CONCAT('https://shop.example/', REPEAT('p', ${padding}), 'item/', CAST(product_id AS STRING), '?from=',
    ARRAY['mail', 'search', 'home'][site]) AS page
FROM events;

CREATE VIEW payments AS
SELECT id, amount + site, CAST(TO_TIMESTAMP_LTZ(millis + 2000, 3) AS TIMESTAMP(3)) FROM events WHERE MOD(id, 4) > 0;

CREATE VIEW wide_orders AS
SELECT *, order_id * 3, user_id * 5, product_id * 7, amount * 11, order_id + amount,
  MOD(order_id, 7), MOD(user_id, 50), MOD(product_id, 300), MOD(amount, 1000), MOD(order_id, 20000),
  amount * 0.01, user_id * 0.01, product_id * 0.25, amount / 8E0, user_id / 4E0, product_id / 2E0,
  amount > 500, user_id > product_id,
  HEX(order_id), HEX(user_id), HEX(amount), BIN(product_id), MD5(page), UPPER(page), RIGHT(page, 4), RIGHT(page, 12),
  'EUR', 'standard delivery', order_time + INTERVAL '2' DAY, CAST(order_time AS DATE)
FROM orders;

CREATE TABLE generated WITH ('connector' = 'filesystem', 'path' = '${output}', 'format' = 'csv') AS
SELECT * FROM ${table};
