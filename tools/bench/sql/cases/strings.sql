CREATE TABLE results WITH (${sink}) AS
SELECT order_id, UPPER(SUBSTRING(page, 9, 12)) AS site, CONCAT_WS('/', SPLIT_INDEX(page, '/', 3), CAST(amount AS STRING)) AS label,
  CHAR_LENGTH(REPLACE(page, 'item', 'i')) AS letters
FROM orders
WHERE page LIKE '%from=%';
