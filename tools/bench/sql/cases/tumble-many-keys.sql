-- users=10000000
CREATE TABLE results WITH (${sink}) AS
SELECT user_id, window_end, COUNT(*) AS orders, SUM(amount) AS total
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '10' MINUTE))
GROUP BY user_id, window_start, window_end;
