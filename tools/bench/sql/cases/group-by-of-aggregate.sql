SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE results WITH (${sink}) AS
SELECT MOD(user_id, 100) AS region, MIN(total) AS lowest, MAX(total) AS highest
FROM (SELECT user_id, SUM(amount) AS total FROM orders GROUP BY user_id)
GROUP BY MOD(user_id, 100);
