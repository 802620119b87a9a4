CREATE TABLE clicks (
  user_id BIGINT,
  url STRING,
  device ROW<os STRING, geo ROW<country STRING, city STRING>>,
  tags ARRAY<STRING>,
  load_ms INT,
  ts BIGINT,
  click_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR click_time AS click_time - INTERVAL '10' SECOND
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/clicks.json',
  'format' = 'json'
);

SELECT c.ts, t.tag, t.place
FROM clicks AS c CROSS JOIN UNNEST(c.tags) WITH ORDINALITY AS t (tag, place)
WHERE c.user_id <= 2;
