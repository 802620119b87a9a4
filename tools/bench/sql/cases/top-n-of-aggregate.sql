SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE results WITH (${sink}) AS
SELECT * FROM (
  SELECT product_id, total, ROW_NUMBER() OVER (ORDER BY total DESC, product_id) AS place
  FROM (SELECT product_id, SUM(amount) AS total FROM orders GROUP BY product_id))
WHERE place <= 10;
