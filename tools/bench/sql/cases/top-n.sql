CREATE TABLE results WITH (${sink}) AS
SELECT * FROM (
  SELECT product_id, order_id, amount, ROW_NUMBER() OVER (PARTITION BY product_id ORDER BY amount DESC, order_id) AS place
  FROM orders)
WHERE place <= 10;
