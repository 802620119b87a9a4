CREATE TABLE t (s STRING, d DECIMAL(6, 2), ts TIMESTAMP(3), a ARRAY<INT>)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  JSON_OBJECT('s' VALUE s, 'd' VALUE d, 'a' VALUE a) AS with_nulls,
  JSON_OBJECT(KEY 's' VALUE s, KEY 'inner' VALUE JSON_ARRAY(1, s) ABSENT ON NULL) AS without_nulls,
  JSON_ARRAY(s, TRUE, 2.5E0 NULL ON NULL) AS items,
  JSON_STRING(ts) AS time_text,
  JSON_STRING(a) AS array_text,
  JSON_QUOTE(s) AS quoted,
  JSON_UNQUOTE(JSON_STRING(s)) AS unquoted
FROM t;
