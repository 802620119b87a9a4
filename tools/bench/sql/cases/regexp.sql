CREATE TABLE results WITH (${sink}) AS
SELECT order_id, REGEXP_EXTRACT(page, 'item/([0-9]+)', 1) AS item, REGEXP_REPLACE(page, '[0-9]+', '#') AS shape
FROM orders
WHERE REGEXP(page, 'from=(mail|search)');
