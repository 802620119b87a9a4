-- hot=0.9
SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE results WITH (${sink}) AS
SELECT product_id, COUNT(*) AS orders, SUM(amount) AS total FROM orders GROUP BY product_id;
