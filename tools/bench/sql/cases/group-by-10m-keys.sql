-- rows=10000000
CREATE TABLE results WITH (${sink}) AS
SELECT order_id, COUNT(*) AS orders, SUM(amount) AS total FROM orders GROUP BY order_id;
