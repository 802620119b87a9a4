-- rows=2000000 products=100
CREATE TABLE results WITH (${sink}) AS
SELECT product_id, window_end, COUNT(DISTINCT user_id) AS buyers
FROM TABLE(CUMULATE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '1' MINUTE, INTERVAL '1' HOUR))
GROUP BY product_id, window_start, window_end;
