-- rows=2000000
CREATE TABLE results WITH (${sink}) AS
SELECT order_id, COUNT(*) OVER recent AS orders, SUM(amount) OVER recent AS total
FROM orders
WINDOW recent AS (PARTITION BY product_id ORDER BY order_time
  RANGE BETWEEN INTERVAL '5' MINUTE PRECEDING AND CURRENT ROW);
