SET 'table.exec.state.ttl' = '1 h';
CREATE TABLE results WITH (${sink}) AS
SELECT user_id, COUNT(*) AS orders, SUM(amount) AS total FROM orders GROUP BY user_id;
