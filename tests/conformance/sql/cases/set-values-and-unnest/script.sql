SELECT v.id, v.amount, e.k, e.n
FROM (VALUES (1, 2.5, ARRAY[1, 2]), (2, 10, ARRAY[3])) AS v (id, amount, numbers)
CROSS JOIN UNNEST(MAP['first', v.numbers[1], 'second', v.numbers[2]]) AS e (k, n);
