CREATE TABLE results WITH (${sink}) AS
SELECT product_id, COUNT(DISTINCT user_id) AS buyers FROM orders GROUP BY product_id;
