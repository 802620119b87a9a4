-- parallelism=16
CREATE TABLE results WITH (${sink}) AS
SELECT product_id, window_end, COUNT(*) AS orders, SUM(amount) AS total
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '10' MINUTE))
GROUP BY product_id, window_start, window_end;
