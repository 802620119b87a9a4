-- rows=1000000
CREATE TABLE results WITH (${sink}) AS
SELECT * FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY order_time DESC) AS place
  FROM wide_orders)
WHERE place = 1;
