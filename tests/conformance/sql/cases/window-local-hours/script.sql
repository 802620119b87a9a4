-- The hour that the clocks repeat is one window, and the one that they skip shortens its window.
SET 'table.local-time-zone' = 'Europe/Berlin';

CREATE TABLE meter (
  ts BIGINT,
  watt_hours INT,
  read_time AS TO_TIMESTAMP_LTZ(ts, 3),
  WATERMARK FOR read_time AS read_time - INTERVAL '2' HOUR
) WITH (
  'connector' = 'filesystem',
  'path' = '../../data/meter.csv',
  'format' = 'csv',
  'csv.null-literal' = ''
);

SELECT window_start, window_end, COUNT(*) AS readings, SUM(watt_hours) AS used
FROM TABLE(HOP(TABLE meter, DESCRIPTOR(read_time), INTERVAL '1' HOUR, INTERVAL '2' HOUR))
GROUP BY window_start, window_end;
