import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.eventtime.*;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

/** The job of ../latency.cpp. Its counts are static: the cluster lives in this JVM. */
final class Latency {
    private static final long WINDOW_MS = 20;
    private static final long[] ROWS_BY_10_US = new long[100_000];

    static void add(StreamExecutionEnvironment env, Generator generator, long warmUp) {
        // The cluster starts meanwhile.
        long start = (wallClock() / 1_000_000 + 5) * 1_000_000, end = start + generator.events();
        GeneratorSource.Shape<Tuple2<Long, Long>> paced = e -> {
            long due = start + e.orderId;
            // As flow's source does, it looks once a millisecond. Waking just after one begins suits the windows best.
            while (due > wallClock()) LockSupport.parkNanos(1000 * (1002 - wallClock() % 1000));
            e.time = due / 1000;
            return Tuple2.of(e.productId, e.amount);
        };
        WatermarkStrategy<Tuple2<Long, Long>> watermarks = context -> new AtEachWindow();
        env.fromSource(new GeneratorSource<>(generator, false, paced), watermarks, "orders", Jobs.PAIR)
                .keyBy(t -> t.f0, Types.LONG)
                .window(TumblingEventTimeWindows.of(Duration.ofMillis(WINDOW_MS)))
                .aggregate(new Jobs.Stats(), Jobs.rows((Long key, TimeWindow w, long[] s) ->
                        new long[] {key, w.getEnd(), s[0], s[1]}), Jobs.LONGS, Jobs.LONGS)
                .sinkTo(new ChecksumSink<long[]>(row -> {
                    long due = row[1] * 1000;
                    if (due > start + warmUp && due < end) count(wallClock() - due);
                    return 0;
                }));
    }

    static synchronized String report() {
        return "{\"rows_by_10_us\":" + Arrays.toString(ROWS_BY_10_US) + "}";
    }

    private static synchronized void count(long micros) {
        ROWS_BY_10_US[(int) Math.min(micros / 10, ROWS_BY_10_US.length - 1)]++;
    }

    private static long wallClock() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    }

    /** Flink's own generators wait for a timer, of 200 ms by default. */
    private static final class AtEachWindow implements WatermarkGenerator<Tuple2<Long, Long>> {
        private long window;

        @Override
        public void onEvent(Tuple2<Long, Long> order, long time, WatermarkOutput out) {
            if (time / WINDOW_MS == window) return;
            window = time / WINDOW_MS;
            out.emitWatermark(new Watermark(time - 1));
        }

        @Override public void onPeriodicEmit(WatermarkOutput out) {}
    }
}
