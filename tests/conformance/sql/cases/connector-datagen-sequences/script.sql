CREATE TABLE t (id BIGINT, label STRING, price DECIMAL(6, 2), dice INT, word STRING)
WITH (
  'connector' = 'datagen',
  'fields.id.kind' = 'sequence', 'fields.id.start' = '-2', 'fields.id.end' = '4',
  'fields.label.kind' = 'sequence', 'fields.label.start' = '10', 'fields.label.end' = '16',
  'fields.price.min' = '1', 'fields.price.max' = '2',
  'fields.dice.min' = '1', 'fields.dice.max' = '6',
  'fields.word.length' = '5'
);

SELECT id, label, price BETWEEN 1 AND 2 AS in_price, dice BETWEEN 1 AND 6 AS on_dice, CHAR_LENGTH(word) AS letters FROM t;
