// Watermarks that come from the clock or from the source, and what a job says when none come.

#include <array>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr Timestamp ms(std::int64_t millis) { return Timestamp::from_millis(millis); }

struct LiveJob : Sandbox {
  /// Each test runs once for each of these.
  LiveJob() { options.parallelism = GENERATE(1U, 2U, 3U); }

  void count(const TimedStream<Event>& events) { seen.watch(sum_per_window(events).name("totals")); }

  /// The test runs once with the strategy at the source, and once with it after.
  TimedStream<Event> read_either_way(const TestSource<Event>& input, const auto& strategy) {
    return GENERATE(true, false) ? TimedStream<Event>(job.read(input, strategy))
                                 : job.read(input).assign_timestamps(strategy);
  }

  void push_each(const std::vector<std::int64_t>& seconds) const {
    for (const Event& event : at_each(seconds)) source.push(event);
  }

  TestSource<Event> source;
};

/// Trails the clock, whatever the records say.
struct ClockLag {
  static void on_event(const Event&, Timestamp, WatermarkOutput&) {}
  void on_periodic(WatermarkOutput& out) const { out.emit(out.now() - lag); }

  Duration lag;
};
BOOST_DESCRIBE_STRUCT(ClockLag, (), ())

TEST_CASE_METHOD(LiveJob, "the status names the window that a silent source leaves open, until it fires") {
  count(job.read(source, by_time().in_order()));
  TestRun run = start();
  push_each({1, 2, 3});
  run.advance(1s);
  const std::string text = R"("totals" waits for 1970-01-01 00:00:10; event time is at 00:00:02.999)";
  REQUIRE(run.summary().waiting.size() == 1);
  CHECK(run.summary().waiting.front().wait == Wait{ms(9999), ms(2999)});
  CHECK_THAT(progress_line(run.summary()), mentions(text));

  SECTION("the input ends") {
    source.close();
    CHECK(run.finish().waiting.empty());
    CHECK(seen.rows() == Lines{"k [0,10) 3"});
  }
  SECTION("the job is canceled") { CHECK_THAT(to_string(run.cancel()), mentions(text)); }
}

TEST_CASE_METHOD(LiveJob, "the status names the window after a burst too, in the job's time zone") {
  options.time_zone = TimeZone::named("Europe/Copenhagen");
  count(job.read(source, by_time().out_of_order(2h)));
  TestRun run = start();
  push_each(std::vector<std::int64_t>(12'000, 1));
  run.advance(1s);
  CHECK_THAT(progress_line(run.summary()),
             mentions("waits for 1970-01-01 01:00:10; event time is at 1969-12-31 23:00:00.999"));
}

TEST_CASE_METHOD(LiveJob, "the status says when a partition that has had no record keeps time from starting") {
  const TestSource<Event> two(2);
  count(job.read(two, by_time().in_order()));
  TestRun run = start();
  two.push(0, at(1));
  run.advance(1s);
  CHECK_THAT(progress_line(run.summary()), mentions("00:00:10; there is no watermark yet"));
}

TEST_CASE_METHOD(LiveJob, "the clock closes a silent source's window when its time has passed, even if it is idle") {
  count(read_either_way(source, by_time().in_order().follow_clock_after(5s).idle_after(GENERATE(1s, 6s, 1000s))));
  TestRun run = start();
  push_each({1, 2, 3});
  run.advance(6999ms);
  CHECK(seen.rows().empty());
  run.advance(1ms);
  CHECK(seen.rows() == Lines{"k [0,10) 3"});

  push_each({9, 11});
  run.advance(1min);
  CHECK(seen.late == at_each({9}));
  CHECK(seen.rows() == Lines{"k [0,10) 3", "k [10,20) 1"});
}

TEST_CASE_METHOD(LiveJob, "the clock leaves the watermark alone while records come within the timeout") {
  count(read_either_way(source, by_time().in_order().follow_clock_after(5s)));
  TestRun run = start();
  for (int record = 0; record < 5; ++record) {
    push_each({9});
    run.advance(4999ms);
  }
  CHECK(seen.rows().empty());
  run.advance(1ms);
  CHECK(seen.rows() == Lines{"k [0,10) 5"});
}

TEST_CASE_METHOD(LiveJob, "a partition that never had a record does not keep the clock from closing a window") {
  const TestSource<Event> two(2);
  count(job.read(two, by_time().in_order().follow_clock_after(5s)));
  TestRun run = start();
  two.push(0, at(3));
  run.advance(7s);
  CHECK(seen.rows() == Lines{"k [0,10) 1"});
}

TEST_CASE_METHOD(LiveJob, "an idle partition that follows the clock neither hurries nor holds back an active one") {
  const TestSource<Event> two(2);
  count(job.read(two, by_time().in_order().idle_after(2s).follow_clock_after(3s)));
  TestRun run = start();
  two.push(0, at(5));
  for (int record = 0; record < 20; ++record) {
    two.push(1, at(1));
    run.advance(1s);
  }
  CHECK(seen.rows().empty());
  two.push(1, at(100));
  two.push(1, at(110));
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 21", "k [100,110) 1"});
}

TEST_CASE_METHOD(LiveJob, "the clock does not move the watermark past a backlog that waits for a stalled sink") {
  options.batch_size = 1;
  const StallingSink<Event> stalled;
  const auto events = read_either_way(source, by_time().in_order().follow_clock_after(1s));
  events.write(stalled);
  count(events);
  push_each(std::vector<std::int64_t>(200, 9));
  TestRun run = start();
  run.advance(1min);
  stalled.allow_all();
  source.close();
  CHECK(run.finish().late == 0);
  CHECK(seen.rows() == Lines{"k [0,10) 200"});
}

TEST_CASE_METHOD(LiveJob, "ingestion time stamps records with the clock, and closes their window in silence") {
  const TestSink<Event> stamped;
  const auto events = read_either_way(source, ingestion_time());
  events.write(stamped);
  count(events);
  TestRun run = start();
  const Timestamp begin = run.now();
  push_each({500});
  run.advance(9999ms);
  push_each({1});
  run.settle();
  CHECK(stamped.times() == std::vector{begin, begin + 9999ms});
  CHECK(seen.totals.empty());

  run.advance(1ms);
  CHECK(seen.totals == std::vector{Total{begin, begin + 10s, "k", 2}});
}

TEST_CASE("ingestion time stands still when the clock is set back, even in a split that opens afterwards") {
  struct SetClock final : Clock {
    Timestamp now() const override { return time; }
    std::chrono::nanoseconds elapsed() const override { return {}; }
    Timestamp time;
  } clock;
  const Environment real = real_environment();
  const Options options;
  const OperatorContext context{{}, "read", 1, options, {clock, real.random, real.files, real.output}, {}, {}};
  Outputs outputs({{make_batch<int>({})}});
  Counters counters;
  const TimeAssignment time = ingestion_time().assignment_for<int>();
  const std::array splits{time.make_stamper({context, outputs, counters}),
                          time.make_stamper({context, outputs, counters})};

  const auto stamp_at = [&](std::size_t split, std::int64_t now) {
    clock.time = ms(now);
    const std::uint32_t position = outputs[0].size();
    typed<int>(outputs[0]).push(0, Timestamp::min(), Origin());
    splits.at(split)->stamp(position, position + 1, Timestamp::max());
    return outputs[0].time_at(position).millis();
  };
  CHECK(stamp_at(0, 100) == 100);
  CHECK(stamp_at(0, 50) == 100);
  CHECK(stamp_at(1, 60) == 100);
  CHECK(stamp_at(1, 101) == 101);
}

TEST_CASE_METHOD(LiveJob, "a periodic generator can go by the clock") {
  count(read_either_way(source, by_time().watermarks(ClockLag{3s}).interval(1s)));
  TestRun run = start();
  source.push({"k", 1, run.now()});
  run.advance(12'999ms);
  CHECK(seen.totals.empty());
  run.advance(1ms);
  CHECK(seen.totals.size() == 1);
}

TEST_CASE_METHOD(LiveJob, "a source's own watermarks keep their places among its records") {
  const TestSink<Total> totals;
  const TestSink<Event> late;
  const auto results = sum_per_window(job.read(source, by_time().source_watermarks()));
  results.write(totals);
  results.late().write(late);
  TestRun run = start();
  push_each({1, 50, 2});
  source.push_watermark(ms(9998));
  run.settle();
  CHECK(totals.values().empty());

  push_each({3});
  source.push_watermark(ms(9999));
  source.push_watermark(ms(0));
  push_each({4});
  run.settle();
  CHECK(totals.times() == std::vector{ms(9999)});
  CHECK(totals.take() == std::vector{Total{ms(0), ms(10'000), "k", 3}});
  CHECK(totals.values().empty());
  CHECK(late.values() == at_each({4}));
}

TEST_CASE_METHOD(LiveJob, "a source's watermark counts for its own partition, beside the strategy's") {
  const TestSource<Event> two(2);
  count(job.read(two, by_time().in_order()));
  TestRun run = start();
  two.push(0, at(1));
  two.push_watermark(0, ms(60'000));
  run.settle();
  CHECK(seen.rows().empty());
  two.push(1, at(10));
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 1"});
}

TEST_CASE_METHOD(Sandbox, "a source's watermarks cannot be asked for after the source") {
  CHECK_THROWS_WITH(job.read(TestSource<Event>()).assign_timestamps(by_time().source_watermarks()),
                    mentions("job.read(source, strategy)"));
}

TEST_CASE_METHOD(LiveJob, "times in another unit than milliseconds earn one warning, whatever the strategy") {
  const auto [first, advice] = GENERATE(table<std::int64_t, std::string>({{1'700'000'000, "Timestamp::from_seconds"},
                                                                          {1'700'000'000'000'000, "epoch_micros"},
                                                                          {1'700'000'000'000, ""},
                                                                          {1'700'000, ""}}));
  const auto make = [first](std::uint64_t index) {
    return Event{"k", 1, ms(index == 0 ? 0 : first + static_cast<std::int64_t>(index) * 10)};
  };
  const auto strategy = GENERATE(true, false) ? by_time() : by_time().in_order().future_tolerance(Duration::max());
  count(job.read(generate(20, make).splits(GENERATE(1U, 4U)), strategy));
  const Lines warnings = finish().warnings;
  REQUIRE(warnings.size() == (advice.empty() ? 0 : 1));
  if (!advice.empty()) CHECK_THAT(warnings.front(), mentions(advice));
}

TEST_CASE_METHOD(Sandbox, "a file whose times look like seconds is refused, with the way to say so") {
  disk.write("in.csv", "key,value,time\nk,1,1700000000\nk,1,1700000010\n");
  SECTION("unsaid") {
    job.read(files<Event>("in.csv"), by_time()).write(discard());
    CHECK_THROWS_WITH(finish(), mentions(R"(.time_format("epoch_seconds"))"));
  }
  SECTION("said") {
    seen.watch(sum_per_window(job.read(files<Event>("in.csv").time_format("epoch_seconds"), by_time())));
    CHECK(finish().warnings.empty());
    CHECK(seen.rows() == Lines{"k [1700000000,1700000010) 1", "k [1700000010,1700000020) 1"});
  }
}

}  // namespace
}  // namespace flow::test
