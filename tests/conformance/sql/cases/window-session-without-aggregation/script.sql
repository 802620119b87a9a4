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

SELECT user_id, ts, window_start, window_end
FROM TABLE(SESSION(TABLE clicks PARTITION BY user_id, DESCRIPTOR(click_time), INTERVAL '25' SECOND));
