#include <array>
#include <random>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t year_2100 = 4'102'444'800;

Events each_second(std::int64_t first, std::int64_t last) {
  Events events;
  for (std::int64_t second = first; second <= last; ++second) events.push_back(at(second));
  return events;
}

void push_all(const TestSource<Event>& source, std::uint32_t partition, const Events& events) {
  for (const Event& event : events) source.push(partition, event);
}

std::int64_t sum_of(const std::vector<Total>& totals) {
  std::int64_t sum = 0;
  for (const Total& total : totals) sum += total.value;
  return sum;
}

struct TimedJob : Sandbox {
  /// Each test runs once for each of these.
  TimedJob() { options.parallelism = GENERATE(1U, 2U, 3U); }

  void count(const TimedStream<Event>& events) { seen.watch(sum_per_window(events)); }
};

/// Moves time only at events with the key "tick".
struct Punctuated {
  static void on_event(const Event& event, Timestamp time, WatermarkOutput& out) {
    if (event.key == "tick") out.emit(time);
  }
};

struct Periodic {
  void on_event(const Event&, Timestamp time, WatermarkOutput&) { highest = std::max(highest, time); }
  void on_periodic(WatermarkOutput& out) const { out.emit(highest); }

  Timestamp highest = Timestamp::min();
};
BOOST_DESCRIBE_STRUCT(Periodic, (), (highest))

TEST_CASE_METHOD(TimedJob, "files whose names are not in order of time make nothing late") {
  write_events("in/a.csv", at_each({100, 110}));
  write_events("in/b.csv", at_each({1, 11}));
  count(job.read(files<Event>("in"), by_time().in_order()));
  CHECK(finish().late == 0);
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 1", "k [100,110) 1", "k [110,120) 1"});
}

TEST_CASE_METHOD(TimedJob, "files that overlap in time, start with a bad row or are empty make nothing late") {
  options.batch_size = 4;
  options.on_bad_record = OnBadRecord::reject;
  for (const std::int64_t first : {40, 0, 20, 1}) {
    write_events("in/" + std::to_string(first) + ".csv", each_second(first, first + 99));
  }
  write_events("in/empty.csv", {});
  disk.write("in/z.csv", "key,value,time\nk,oops,0\nk,1,5\n");
  count(job.read(files<Event>("in"), by_time().in_order()));
  CHECK(finish().late == 0);
  CHECK(sum_of(seen.totals) == 401);
}

TEST_CASE_METHOD(TimedJob, "a partition that is read to its end before another starts makes nothing late") {
  const TestSource<Event> source(2);
  count(job.read(source, by_time().in_order()));
  TestRun run = start();
  push_all(source, 0, each_second(1, 100));
  run.advance(1min);
  CHECK(seen.totals.empty());
  push_all(source, 1, each_second(1, 100));
  run.settle();
  CHECK(seen.totals.size() == 10);
  source.close();
  CHECK(run.finish().late == 0);
  CHECK(sum_of(seen.totals) == 200);
}

TEST_CASE_METHOD(TimedJob, "a time far in the future reaches its window and is reported, but makes nothing late") {
  count(read_events(job, at_each({1, 2, year_2100, 3, 4, 15})));
  const Summary summary = finish();
  CHECK(seen.rows() == Lines{"k [0,10) 4", "k [10,20) 1", "k [4102444800,4102444810) 1"});
  CHECK(summary.late == 0);
  CHECK(summary.outliers == 1);
  REQUIRE(summary.warnings.size() == 1);
  CHECK_THAT(summary.warnings[0], mentions("2100-01-01") && mentions("5min ahead"));
}

TEST_CASE_METHOD(TimedJob, "a producer whose clock is eight hours fast does not make the others late") {
  const TestSource<Event> source;
  count(job.read(source, by_time().in_order()));
  TestRun run = start();
  for (int second = 0; second < 25; ++second) {
    source.push({"right", 1, run.now()});
    source.push({"fast", 1, run.now() + 8h});
    run.advance(1s);
  }
  CHECK(seen.rows() == Lines{"right [1893456000,1893456010) 10", "right [1893456010,1893456020) 10"});
  source.close();
  const Summary summary = run.finish();
  CHECK(summary.late == 0);
  CHECK(summary.outliers == 25);
  CHECK(sum_of(seen.totals) == 50);
  REQUIRE(summary.warnings.size() == 1);
  CHECK_THAT(summary.warnings[0], mentions("producer's clock"));
}

TEST_CASE_METHOD(TimedJob, "a fast producer with a partition of its own is reported, and makes nothing late") {
  const TestSource<Event> source(2);
  count(job.read(source, by_time().in_order().idle_after(2s)));
  TestRun run = start();
  for (int second = 0; second < 25; ++second) {
    source.push(0, {"fast", 1, run.now() + 8h});
    if (second % 5 == 0) source.push(1, {"right", 1, run.now()});
    run.advance(1s);
  }
  CHECK(run.summary().warnings.size() == 1);
  source.close();
  CHECK(run.finish().late == 0);
  CHECK(sum_of(seen.totals) == 30);
}

TEST_CASE_METHOD(TimedJob, "a partition whose times are all in the future keeps no window from firing") {
  const TestSource<Event> source(2);
  count(job.read(source, by_time().in_order()));
  TestRun run = start();
  for (int second = 0; second < 25; ++second) {
    source.push(0, {"fast", 1, run.now() + 8h});
    source.push(1, {"right", 1, run.now()});
    run.advance(1s);
  }
  CHECK(seen.rows() == Lines{"right [1893456000,1893456010) 10", "right [1893456010,1893456020) 10"});
  source.close();
  CHECK(run.finish().late == 0);
  CHECK(sum_of(seen.totals) == 50);
}

TEST_CASE_METHOD(TimedJob, "if all times are ahead of the clock, the job says at once to set its time zone") {
  const TestSource<Event> source;
  count(job.read(source, by_time().in_order()));
  TestRun run = start();
  source.push({"k", 1, run.now() + 2h});
  run.settle();
  REQUIRE(run.summary().warnings.size() == 1);
  CHECK_THAT(run.summary().warnings[0], mentions("--time-zone"));
}

TEST_CASE_METHOD(TimedJob, "a time moves the watermark up to exactly the future tolerance") {
  const TestSource<Event> source;
  count(job.read(source, by_time().in_order().future_tolerance(1h)));
  TestRun run = start();
  push_all(source, 0, {{"k", 1, run.now()}, {"k", 1, run.now() + 1h + 1ms}});
  run.settle();
  CHECK(seen.totals.empty());
  source.push({"k", 1, run.now() + 1h});
  run.settle();
  CHECK(seen.totals.size() == 1);
}

TEST_CASE_METHOD(TimedJob, "with a limit on jumps, an outlier in history makes nothing late") {
  const Events events =
      GENERATE(at_each({1, 2, 3, 90'000, 4, 15}), at_each({90'000, 1, 2, 3, 4, 15}), at_each({1, 90'000, 2, 3, 4, 15}));
  count(job.read(range(events), by_time().in_order().max_jump(1h)));
  CHECK(finish().late == 0);
  CHECK(seen.rows() == Lines{"k [0,10) 4", "k [10,20) 1", "k [90000,90010) 1"});
}

TEST_CASE_METHOD(TimedJob, "with a limit on jumps, a real gap is reported, and moves time once three records agree") {
  const TestSource<Event> source;
  count(job.read(source, by_time().in_order().max_jump(1h)));
  TestRun run = start();
  push_all(source, 0, at_each({1, 2, 3, 90'000, 90'001}));
  run.settle();
  CHECK(seen.totals.empty());
  REQUIRE(run.summary().warnings.size() == 1);
  CHECK_THAT(run.summary().warnings[0], mentions("jumps ahead by over 1h"));
  source.push(at(90'002));
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 3"});
}

TEST_CASE_METHOD(TimedJob, "partitions with a backlog do not go idle while a sink stalls") {
  options.batch_size = 4;
  const TestSource<Event> source(2);
  push_all(source, 0, each_second(0, 9999));
  push_all(source, 1, each_second(0, 9999));
  const StallingSink<Total> sink;
  const auto totals = sum_per_window(job.read(source, by_time().in_order().idle_after(1s)));
  totals.write(sink);
  TestRun run = start();
  for (int stall = 0; stall < 3; ++stall) {
    run.advance(5s);
    sink.allow(20);
  }
  REQUIRE(run.summary().read < 10'000);
  sink.allow_all();
  source.close();
  CHECK(run.finish().late == 0);
  CHECK(sum_of(sink.taken()) == 20'000);
}

TEST_CASE_METHOD(TimedJob, "a reader without a split does not hold time back") {
  const TestSource<Event> source;
  count(job.read(source, by_time().in_order()));
  TestRun run = start();
  push_all(source, 0, at_each({1, 11, 21}));
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 1"});
}

TEST_CASE_METHOD(TimedJob, "a silent partition holds time back until its idle timeout, and again once it speaks") {
  const TestSource<Event> source(2);
  count(job.read(source, by_time().in_order().idle_after(1min)));
  TestRun run = start();
  run.advance(30s);
  push_all(source, 0, at_each({1, 11}));
  run.advance(29s);
  CHECK(seen.totals.empty());
  run.advance(1s);
  CHECK(seen.rows() == Lines{"k [0,10) 1"});

  source.push(1, at(12));
  run.settle();
  source.push(0, at(50));
  run.settle();
  CHECK(seen.totals.size() == 1);
  source.push(1, at(25));
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 2"});
}

TEST_CASE_METHOD(TimedJob, "as partitions go idle and come back behind, each record is counted once or is late") {
  std::mt19937 random(GENERATE(Catch::Generators::range(0U, 30U)));
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  const TestSource<Event> source(3);
  count(job.read(source, by_time().out_of_order(2s).idle_after(1s)));
  TestRun run = start();
  constexpr std::int64_t records = 200;
  std::array<std::int64_t, 3> clocks{};
  for (std::int64_t index = 0; index < records; ++index) {
    const std::uint32_t partition = below(3);
    clocks.at(partition) += below(4);
    source.push(partition, at(clocks.at(partition), std::to_string(below(3))));
    if (below(3) == 0) run.advance(Duration(below(1500)));
  }
  source.close();
  const Summary summary = run.finish();
  CHECK(summary.late == seen.late.size());
  CHECK(sum_of(seen.totals) + std::ssize(seen.late) == records);
  std::set<std::pair<Timestamp, std::string>> fired;
  for (const Total& total : seen.totals) REQUIRE(fired.emplace(total.window_start, total.key).second);
}

TEST_CASE_METHOD(TimedJob, "time does not end when one input has finished and the other is idle") {
  write_events("a.csv", at_each({1, 2}));
  const TestSource<Event> live;
  count(job.read(files<Event>("a.csv"), by_time().in_order())
            .union_with(job.read(live, by_time().in_order().idle_after(1s))));
  live.push(at(5));
  TestRun run = start();
  run.advance(1min);
  CHECK(seen.totals.empty());
  push_all(live, 0, at_each({20, 35}));
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 3", "k [20,30) 1"});
  live.close();
  CHECK(run.finish().late == 0);
}

TEST_CASE_METHOD(TimedJob, "a late record goes to the late output, and the summary says so") {
  count(read_events(job, at_each({1, 15, 2})));
  const Summary summary = finish();
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 1"});
  CHECK(seen.late == Events{at(2)});
  CHECK(summary.written == 2);
  CHECK_THAT(to_string(summary), mentions("late     1  to a callback"));
}

TEST_CASE_METHOD(TimedJob, "a record is on time up to exactly the declared disorder") {
  const auto event = [](std::int64_t millis) { return Event{"k", 1, Timestamp::from_millis(millis)}; };
  count(read_events(job, {event(14'999), event(9'999), event(15'000), event(9'998)}, 5s));
  finish();
  CHECK(seen.late == Events{event(9'998)});
}

TEST_CASE_METHOD(TimedJob, "an export that is not sorted by time gives the right totals unless it is said to be") {
  Events events = each_second(0, 99);
  if (GENERATE(true, false)) {
    std::ranges::reverse(events);
  } else {
    std::ranges::stable_partition(events, [](const Event& event) { return event.time.millis() % 2000 == 0; });
  }
  write_events("export.csv", events);
  const bool declared = GENERATE(false, true);
  options.batch = GENERATE(false, true);
  count(job.read(files<Event>("export.csv"), declared ? by_time().in_order() : by_time()));

  const Summary summary = finish();
  CHECK(sum_of(seen.totals) + std::ssize(seen.late) == 100);
  if (declared && !options.batch) {
    CHECK(summary.late >= 45);
    REQUIRE(summary.warnings.size() == 1);
    CHECK_THAT(summary.warnings[0], mentions("--batch"));
  } else {
    CHECK(summary.late == 0);
    CHECK(summary.warnings.empty());
  }
}

TEST_CASE_METHOD(TimedJob, "one late record in a hundred earns no warning") {
  Events events = each_second(1, 99);
  events.push_back(at(0));
  count(read_events(job, events));
  const Summary summary = finish();
  CHECK(summary.late == 1);
  CHECK(summary.warnings.empty());
}

TEST_CASE_METHOD(TimedJob, "times that are assigned after the source replace its times and watermarks") {
  const auto mirrored = read_events(job, at_each({99, 85, 98})).map([](Event event) {
    event.time = Timestamp::from_millis(100'000 - event.time.millis());
    return event;
  });
  count(mirrored.assign_timestamps(by_time().in_order()));
  finish();
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 1"});
  CHECK(seen.late == Events{at(2)});
}

TEST_CASE_METHOD(TimedJob, "an operator that assigns times goes idle when its input has been dry for the timeout") {
  const TestSource<Event> busy;
  const TestSource<Event> silent;
  count(job.read(busy, by_time().in_order())
            .union_with(job.read(silent).assign_timestamps(by_time().in_order().idle_after(1min))));
  TestRun run = start();
  push_all(busy, 0, at_each({1, 11}));
  run.advance(59s);
  CHECK(seen.totals.empty());
  run.advance(2s);
  CHECK(seen.rows() == Lines{"k [0,10) 1"});

  silent.push(at(12));
  run.settle();
  busy.push(at(50));
  run.advance(59s);
  CHECK(seen.totals.size() == 1);
  run.advance(2s);
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 2"});
}

TEST_CASE_METHOD(TimedJob, "an operator that assigns times does not go idle behind a stalled sink") {
  options.batch_size = 4;
  const TestSource<Event> source(options.parallelism);
  for (std::uint32_t partition = 0; partition < options.parallelism; ++partition) {
    push_all(source, partition, each_second(0, 4999));
  }
  const StallingSink<Total> sink;
  sum_per_window(job.read(source).assign_timestamps(by_time().in_order().idle_after(1s))).write(sink);
  TestRun run = start();
  for (int stall = 0; stall < 3; ++stall) {
    run.advance(5s);
    sink.allow(20);
  }
  REQUIRE(run.summary().read < std::uint64_t{5000} * options.parallelism);
  sink.allow_all();
  source.close();
  CHECK(run.finish().late == 0);
}

TEST_CASE_METHOD(TimedJob, "a punctuated generator moves time at the records that it chooses, and never back") {
  const Events events{at(1), at(25), at(2), at(10, "tick"), at(5, "tick"), at(3)};
  count(job.read(range(events), by_time().watermarks(Punctuated())));
  finish();
  CHECK(seen.rows() == Lines{"k [0,10) 2", "tick [10,20) 1", "k [20,30) 1"});
  std::ranges::sort(seen.late);
  CHECK(seen.late == Events{at(3), at(5, "tick")});
}

TEST_CASE_METHOD(TimedJob, "a periodic generator moves time only at its interval") {
  const TestSource<Event> source;
  const auto strategy = by_time().watermarks(Periodic()).interval(5s);
  const TimedStream<Event> events =
      GENERATE(true, false) ? job.read(source, strategy) : job.read(source).assign_timestamps(strategy);
  count(events);
  TestRun run = start();
  push_all(source, 0, at_each({1, 15, 2}));
  run.advance(4999ms);
  CHECK(seen.totals.empty());
  run.advance(1ms);
  CHECK(seen.rows() == Lines{"k [0,10) 2"});
}

TEST_CASE("a strategy refuses spans that make no sense") {
  CHECK_THROWS_WITH(by_time().out_of_order(-1s), mentions("out_of_order must be at least 0s"));
  CHECK_THROWS_WITH(by_time().idle_after(0s), mentions("idle_after"));
  CHECK_THROWS_WITH(by_time().interval(0s), mentions("interval"));
  CHECK_THROWS_WITH(by_time().max_jump(0s), mentions("max_jump"));
  CHECK_THROWS_WITH(by_time().future_tolerance(-1s), mentions("future_tolerance"));
}

}  // namespace
}  // namespace flow::test
