-- rows=1000000 padding=1000
CREATE TABLE results WITH (${sink}) AS
SELECT page, window_end, COUNT(*) AS orders, SUM(amount) AS total
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '10' MINUTE))
GROUP BY page, window_start, window_end;
