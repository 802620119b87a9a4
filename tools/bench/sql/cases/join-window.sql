CREATE TABLE results WITH (${sink}) AS
SELECT o.order_id, o.user_id, o.amount, p.paid
FROM (SELECT * FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(order_time), INTERVAL '1' MINUTE))) o
JOIN (SELECT * FROM TABLE(TUMBLE(TABLE payments, DESCRIPTOR(pay_time), INTERVAL '1' MINUTE))) p
ON o.order_id = p.order_id AND o.window_start = p.window_start AND o.window_end = p.window_end;
