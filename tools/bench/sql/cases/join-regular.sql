-- rows=2000000
CREATE TABLE results WITH (${sink}) AS
SELECT o.order_id, o.user_id, o.amount, p.paid FROM orders o JOIN payments p ON o.order_id = p.order_id;
