CREATE TABLE t (x DOUBLE, i INT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  x,
  TAN(x) + COT(x) AS tangents,
  ASIN(x) + ACOS(x) * ATAN(x) AS arcs,
  SINH(x) * COSH(x) - TANH(x) AS hyperbolic,
  ATAN2(x, i) AS angle,
  DEGREES(x) AS in_degrees,
  LOG(i) AS log_e,
  LOG(3, i) AS log_3,
  LOG2(i) AS log_2,
  PI() * E() AS constants,
  POWER(i, x) AS raised,
  i / x AS quotient,
  CAST(i AS FLOAT) / 3 AS third,
  CAST(LN(x) AS STRING) AS maybe_nan,
  CAST(i / (x - x) AS STRING) AS infinite
FROM t;
