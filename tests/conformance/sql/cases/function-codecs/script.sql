CREATE TABLE t (s STRING, n BIGINT)
WITH ('connector' = 'filesystem', 'path' = 'rows.json', 'format' = 'json');

SELECT
  s,
  SHA1(s) AS sha_1,
  SHA256(s) AS sha_256,
  SHA2(s, 384) AS sha_384,
  TO_BASE64(s) AS base_64,
  FROM_BASE64(TO_BASE64(s)) AS back,
  HEX(s) AS hex_text,
  HEX(n) AS hex_number,
  BIN(n) AS bits,
  UNHEX(HEX(s)) AS raw_bytes,
  DECODE(ENCODE(s, 'UTF-8'), 'UTF-8') AS round_trip,
  URL_ENCODE(s) AS encoded,
  URL_DECODE(s) AS decoded
FROM t;
