CREATE TABLE t (j STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  j,
  JSON_VALUE(j, '$.b.z') AS z_text,
  JSON_VALUE(j, '$.t' RETURNING BOOLEAN DEFAULT FALSE ON ERROR) AS truth,
  JSON_VALUE(j, '$.s') AS escaped,
  JSON_VALUE(j, '$[''unit price'']' RETURNING INTEGER) AS price,
  JSON_VALUE(j, '$.b.a[1]') AS second_item,
  JSON_VALUE(j, 'strict $.n' DEFAULT 'empty' ON EMPTY DEFAULT 'error' ON ERROR) AS strict_null,
  JSON_VALUE(j, 'lax $.b' DEFAULT 'empty' ON EMPTY DEFAULT 'error' ON ERROR) AS lax_object,
  JSON_QUERY(j, '$.b') AS b,
  JSON_QUERY(j, '$[*].t') AS every_t,
  JSON_QUERY(j, '$.t' WITH CONDITIONAL ARRAY WRAPPER) AS wrapped,
  JSON_QUERY(j, '$.b.a' WITH UNCONDITIONAL ARRAY WRAPPER) AS wrapped_twice,
  JSON_QUERY(j, 'lax $.none' EMPTY OBJECT ON EMPTY) AS fallback,
  JSON_EXISTS(j, '$.n') AS has_null,
  JSON_EXISTS(j, 'strict $.b.a[2]' TRUE ON ERROR) AS on_error,
  j IS JSON AS is_json,
  j IS JSON OBJECT AS is_object,
  j IS JSON SCALAR AS is_scalar
FROM t;
