-- rows=2000000
CREATE TABLE results WITH (${sink}) AS
SELECT order_id, MAX(amount) OVER recent AS largest
FROM orders
WINDOW recent AS (ORDER BY order_time ROWS BETWEEN 99 PRECEDING AND CURRENT ROW);
