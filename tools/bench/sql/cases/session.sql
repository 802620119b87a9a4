-- rows=2000000
CREATE TABLE results WITH (${sink}) AS
SELECT user_id, window_end, COUNT(*) AS orders, SUM(amount) AS total
FROM TABLE(SESSION(TABLE orders PARTITION BY user_id, DESCRIPTOR(order_time), INTERVAL '3' MINUTE))
GROUP BY user_id, window_start, window_end;
