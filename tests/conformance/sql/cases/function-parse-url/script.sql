CREATE TABLE t (u STRING)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  u,
  PARSE_URL(u, 'HOST') AS host_part,
  PARSE_URL(u, 'PATH') AS path_part,
  PARSE_URL(u, 'QUERY') AS query_part,
  PARSE_URL(u, 'REF') AS ref_part,
  PARSE_URL(u, 'PROTOCOL') AS protocol_part,
  PARSE_URL(u, 'AUTHORITY') AS authority_part,
  PARSE_URL(u, 'FILE') AS file_part,
  PARSE_URL(u, 'USERINFO') AS userinfo_part,
  PARSE_URL(u, 'QUERY', 'x') AS x,
  PARSE_URL(u, 'QUERY', 'y') AS y,
  STR_TO_MAP(PARSE_URL(u, 'QUERY'), '&', '=') AS parameters
FROM t;
