#include "tests/support/catch.hpp"
#include "tests/support/live_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE_METHOD(JobAtTheEpoch, "a processing-time window takes records until the clock reaches its end") {
  sum_up(keyed().window(processing_time(tumbling(10s))));
  feed({at(200)});
  watermark(250);
  wait(9999ms);
  feed({at(-100)});
  CHECK(fired().empty());
  wait(1ms);
  CHECK(fired() == Lines{"k [0,10) 2"});
  feed({at(0)});
  wait(30s);
  CHECK(fired() == Lines{"k [10,20) 1"});
  CHECK(end_input().late == 0);
  CHECK(fired().empty());
}

TEST_CASE_METHOD(JobAtTheEpoch, "sliding processing-time windows that are open at the end of the input fire then") {
  sum_up(keyed().window(processing_time(sliding(10s, 5s))));
  feed({at(0)});
  wait(7s);
  CHECK(fired() == Lines{"k [-5,5) 1"});
  feed({at(0)});
  CHECK(end_input().warnings.empty());
  CHECK(fired() == Lines{"k [0,10) 2", "k [5,15) 1"});
  CHECK(run().now() < Timestamp::from_seconds(10));
}

TEST_CASE_METHOD(JobAtTheEpoch, "a processing-time session ends when its key has been silent for the gap") {
  sum_up(keyed().window(processing_time(sessions(5s))));
  feed({at(0, "a"), at(0, "b")});
  wait(3s);
  feed({at(0, "a")});
  wait(4s);
  CHECK(fired() == Lines{"b [0,5) 1"});
  wait(1s);
  CHECK(fired() == Lines{"a [0,8) 2"});
  feed({at(0, "a")});
  end_input();
  CHECK(fired() == Lines{"a [8,13) 1"});
}

TEST_CASE_METHOD(LiveJob, "cumulating windows give running totals that start afresh with each period") {
  sum_up(keyed().window(cumulating(10s, 4s)));
  feed({at(1), at(5), at(19)});
  watermark(8);
  CHECK(fired() == Lines{"k [0,4) 1", "k [0,8) 2"});
  feed({at(2)});
  end_input();
  CHECK(fired() == Lines{"k [0,10) 3", "k [10,20) 1"});
  CHECK(late.values().empty());
}

TEST_CASE("windows refuse periods that overlap, and lengths of nothing") {
  CHECK_THROWS_WITH(cumulating(sliding(10s, 5s), 1s), mentions("neither overlap nor leave gaps"));
  CHECK_THROWS_WITH(cumulating(10s, 0s), mentions("step must be at least 1ms"));
  CHECK_THROWS_WITH(calendar_days(0), mentions("must have 1 to"));
  CHECK_THROWS_WITH(sessions(0s), mentions("gap must be at least 1ms"));
}

struct InCopenhagen : Sandbox {
  InCopenhagen() { options.time_zone = TimeZone::named("Europe/Copenhagen"); }

  /// Each window's local start, its length and its count.
  Lines count_in(const auto& windows, const Lines& times) {
    Events events;
    for (const std::string& time : times) events.push_back({"k", 1, parse_timestamp(time)});
    const auto input = job.read(range(events).splits(options.parallelism), by_time().in_order());
    seen.watch(input.key_by(&Event::key).window(windows).aggregate(sum(&Event::value)));
    finish();
    Lines lines;
    for (const Total& total : seen.totals) {
      lines.push_back(to_string(total.window_start, options.time_zone) + " +" +
                      std::to_string((total.window_end - total.window_start) / 1h) +
                      "h: " + std::to_string(total.value));
    }
    return lines;
  }

  const Lines spring{"2024-03-30T23:30:00Z", "2024-03-31T21:30:00Z", "2024-03-31T22:30:00Z"};
  const Lines autumn{"2024-10-26T22:00:00Z", "2024-10-27T22:59:59Z", "2024-10-27T23:00:00Z"};
};

TEST_CASE_METHOD(InCopenhagen, "a day runs from midnight to midnight in the job's zone, however many hours that is") {
  options.parallelism = GENERATE(1U, 3U);
  const CalendarGrid days = GENERATE(calendar_days(), tumbling(std::chrono::days(1)));
  SECTION("when the clocks go forward") {
    CHECK(count_in(days, spring) == Lines{"2024-03-31 00:00:00 +23h: 2", "2024-04-01 00:00:00 +24h: 1"});
  }
  SECTION("when the clocks go back") {
    CHECK(count_in(days, autumn) == Lines{"2024-10-27 00:00:00 +25h: 2", "2024-10-28 00:00:00 +24h: 1"});
  }
}

TEST_CASE_METHOD(InCopenhagen, "a window of 24 hours ignores the job's zone") {
  options.parallelism = 1;
  CHECK(count_in(tumbling(24h), spring) == Lines{"2024-03-30 01:00:00 +24h: 1", "2024-03-31 01:00:00 +24h: 2"});
}

TEST_CASE_METHOD(InCopenhagen, "seven days with an offset of four are weeks from Monday") {
  options.parallelism = 2;
  CHECK(count_in(calendar_days(7).offset(std::chrono::days(4)), spring) ==
        Lines{"2024-03-25 00:00:00 +167h: 2", "2024-04-01 00:00:00 +168h: 1"});
}

TEST_CASE_METHOD(InCopenhagen, "running totals of a day end with that day, also after a part of a step") {
  options.parallelism = GENERATE(1U, 3U);
  const CumulatingGrid halves = GENERATE(cumulating(calendar_days(), 12h), cumulating(std::chrono::days(1), 12h));
  CHECK(count_in(halves, autumn) == Lines{"2024-10-27 00:00:00 +12h: 1", "2024-10-27 00:00:00 +24h: 1",
                                          "2024-10-27 00:00:00 +25h: 2", "2024-10-28 00:00:00 +12h: 1",
                                          "2024-10-28 00:00:00 +24h: 1"});
}

TEST_CASE_METHOD(LiveJob, "days by the wall clock end at midnight in the job's zone") {
  options.time_zone = TimeZone::named("Asia/Kolkata");
  start_time = parse_timestamp("1970-01-01 23:59:58", options.time_zone);
  sum_up(keyed().window(processing_time(calendar_days())));
  feed({at(0)});
  wait(2s);
  CHECK(fired() == Lines{"k [-19800,66600) 1"});
}

TEST_CASE_METHOD(LiveJob, "a record between two sessions joins them") {
  sum_up(keyed().window(sessions(5s)));
  feed({at(0), at(9), at(30), at(4), at(2, "other")});
  watermark(13);
  CHECK(fired() == Lines{"other [2,7) 1"});
  watermark(14);
  CHECK(fired() == Lines{"k [0,14) 3"});
  feed({at(3)});
  CHECK(late.values() == Events{at(3)});
}

TEST_CASE_METHOD(LiveJob, "a session that has grown by merging keeps its records when the same window comes again") {
  keyed()
      .window(sessions([](const Event& event) { return std::chrono::seconds(event.value); }))
      .aggregate(count())
      .map(&text_of)
      .write(output);
  SECTION("with gaps of 1, 2 and 2 at one time") {
    feed({at(0, "k", 1), at(0, "k", 2), at(0, "k", 2)});
    end_input();
    CHECK(fired() == Lines{"k [0,2) 3"});
  }
  SECTION("but a gap of nothing fails the job") {
    CHECK_THROWS_WITH(feed({at(0, "k", 0)}), mentions("gap must be at least 1ms"));
  }
}

TEST_CASE_METHOD(LiveJob, "a late record revises its session, and a session with new bounds starts at revision 0") {
  sum_up(keyed().window(sessions(5s)).allowed_lateness(20s));
  feed({at(0), at(2)});
  watermark(10);
  feed({at(1), at(4), at(8)});
  watermark(13);
  CHECK(fired() == Lines{"k [0,7) 2", "k [0,7) 3 late revision 1", "k [0,9) 4 late", "k [0,13) 5"});
}

TEST_CASE_METHOD(LiveJob, "a final-only session fires once, with all that came within its lateness") {
  sum_up(keyed().window(sessions(5s)).allowed_lateness(20s).final_only());
  feed({at(0), at(8)});
  watermark(20);
  feed({at(4)});
  watermark(32);
  CHECK(fired().empty());
  wait(1s);
  REQUIRE(run().summary().waiting.size() == 1);
  CHECK(run().summary().waiting.front().wait.until == Timestamp::from_millis(32'999));
  watermark(33);
  feed({at(1)});
  end_input();
  CHECK(fired() == Lines{"k [0,13) 3"});
  CHECK(late.values() == Events{at(1)});
}

TEST_CASE_METHOD(LiveJob, "a window without a key holds the records of all keys, at any parallelism") {
  options.parallelism = GENERATE(1U, 3U);
  events.rebalance().window_all(tumbling(10s)).aggregate(count()).write(print());
  feed({at(1, "a"), at(2, "b"), at(3, "c"), at(11, "a")});
  watermark(10);
  CHECK_THAT(run().printed(), mentions(R"("window_end":"1970-01-01 00:00:10")") && mentions(R"("value":3,)"));
  CHECK(end_input().written == 2);
}

struct GlobalWindows : LiveJob {
  void show_sums(const auto& windows) {
    windows.aggregate(sum(&Event::value)).map([](const auto& row) { return row.value; }).write(sums);
  }

  void feed_powers_of_ten(int count) {
    for (std::int64_t value = 1; count-- > 0; value *= 10) feed({at(0, "k", value)});
  }

  using Sums = std::vector<std::int64_t>;
  TestSink<std::int64_t> sums;
};

TEST_CASE_METHOD(GlobalWindows, "the global window fires when the input ends, and waits for no time") {
  show_sums(keyed().window(global_window()));
  feed_powers_of_ten(3);
  watermark(1'000'000);
  wait(1s);
  CHECK(sums.values().empty());
  CHECK(run().summary().waiting.empty());
  CHECK(end_input().warnings.empty());
  CHECK(sums.values() == Sums{111});
}

TEST_CASE_METHOD(GlobalWindows, "a count window fires for each full count, and warns of a remainder") {
  const int records = GENERATE(4, 5);
  show_sums(keyed().count_window(2));
  feed_powers_of_ten(records);
  CHECK(sums.take() == Sums{11, 1100});
  const Lines warnings = end_input().warnings;
  CHECK(sums.values().empty());
  REQUIRE(std::ssize(warnings) == records % 2);
  if (!warnings.empty()) CHECK_THAT(warnings.front(), mentions("some records are in no result"));
}

TEST_CASE_METHOD(GlobalWindows, "a sliding count window holds the last records of its key") {
  show_sums(keyed().count_window(3, 2));
  feed({at(0, "other", 7)});
  feed_powers_of_ten(6);
  CHECK(sums.values() == Sums{11, 1110, 111'000});
  CHECK_THROWS_WITH(keyed().count_window(0, 2), mentions("at least 1"));
  CHECK_THROWS_WITH(keyed().count_window(3, 0), mentions("at least 1"));
}

TEST_CASE_METHOD(Sandbox, "a count window without a key needs no timestamps") {
  options.parallelism = 3;
  std::vector<std::int64_t> sums;
  job.read(range(1, 7))
      .count_window_all(3)
      .aggregate(sum())
      .map([](const auto& row) { return row.value; })
      .write(collect(sums));
  finish();
  CHECK(sums == std::vector<std::int64_t>{6, 15});
}

}  // namespace
}  // namespace flow::test
