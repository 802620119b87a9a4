-- rows=2000000 hot=0.9
CREATE TABLE results WITH (${sink}) AS
SELECT o.order_id, o.amount, p.paid
FROM orders o JOIN payments p ON o.product_id = p.order_id;
