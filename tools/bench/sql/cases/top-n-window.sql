CREATE TABLE results WITH (${sink}) AS
SELECT * FROM (
  SELECT product_id, order_id, window_end, ROW_NUMBER() OVER (
    PARTITION BY product_id, window_start, window_end ORDER BY amount DESC, order_id) AS place
  FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '10' MINUTE)))
WHERE place <= 3;
