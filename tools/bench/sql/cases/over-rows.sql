-- rows=2000000
CREATE TABLE results WITH (${sink}) AS
SELECT order_id, SUM(amount) OVER recent AS total
FROM orders
WINDOW recent AS (PARTITION BY product_id ORDER BY order_time ROWS BETWEEN 9 PRECEDING AND CURRENT ROW);
