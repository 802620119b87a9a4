CREATE TABLE results WITH (${sink}) AS
SELECT product_id, window_end, COUNT(*) AS orders, MAX(amount) AS largest
FROM TABLE(HOP(TABLE orders, DESCRIPTOR(order_time), INTERVAL '1' MINUTE, INTERVAL '10' MINUTE))
GROUP BY product_id, window_start, window_end;
