-- users=1000000
CREATE TABLE results WITH (${sink}) AS
SELECT * FROM (
  SELECT user_id, order_id, amount, ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY order_time) AS place
  FROM orders)
WHERE place = 1;
