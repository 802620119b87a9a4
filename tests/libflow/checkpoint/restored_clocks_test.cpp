// What goes by the wall clock, across a crash.

#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// Its runs start on a full minute.
struct Clocked : Machine {
  TestRun boot_after(Duration span) {
    options.parallelism = GENERATE(1U, 3U);
    return TestRun(job, {.options = options, .now = TestOptions().now + span, .files = &disk});
  }

  TestSource<Event> source{2};
};

TEST_CASE_METHOD(Clocked,
                 "a processing-time window that was open in a crash fires once, at its end or at the restore") {
  job.read(source)
      .key_by(&Event::key)
      .window(processing_time(tumbling(10s)))
      .aggregate(sum(&Event::value))
      .map([](const Total& total) {
        return std::to_string((total.window_start - TestOptions().now) / 1s) + ": " + std::to_string(total.value);
      })
      .write(files("out").text());
  source.push(at(0, "k", 1));
  crash_after_a_checkpoint(2);
  source.push(at(0, "k", 2));

  SECTION("back before its end") {
    TestRun run = boot_after(4s);
    run.advance(5s);
    CHECK(committed_lines("out").empty());
    run.advance(3s);
    CHECK(committed_lines("out") == Lines{"0: 3"});
  }
  SECTION("back after its end") {
    TestRun run = boot_after(34s);
    run.advance(2s);
    CHECK(committed_lines("out") == Lines{"0: 1"});
    run.advance(6s);
    CHECK(committed_lines("out") == Lines{"0: 1", "30: 2"});
  }
}

struct OneIdle : Clocked {
  OneIdle() {
    const auto totals = sum_per_window(job.read(source, by_time().in_order().idle_after(5s)));
    totals.map(text_of).write(files("out").text());
    totals.late().map(&Event::key).write(files("late").text());
    source.push(1, at(1));
    crash_after(
        [&](TestRun& run) {
          for (const Event& event : at_each({2, 12, 13})) {
            source.push(0, event);
            run.advance(3s);
          }
        },
        2);
    REQUIRE(committed_lines("out") == Lines{"k [0,10) 2"});
  }
};

TEST_CASE_METHOD(OneIdle, "a split that was idle does not take time back after a restore") {
  TestRun run = boot_after(1h);
  source.push(1, at(3, "behind"));
  source.close();
  run.finish();
  CHECK(committed_lines("out") == Lines{"k [0,10) 2", "k [10,20) 2"});
  CHECK(committed_lines("late") == Lines{"behind"});
}

TEST_CASE_METHOD(OneIdle, "after a restore a silent split has its full time to speak, and then goes idle again") {
  TestRun run = boot_after(1h);
  source.push(0, at(25));
  run.advance(3s);
  CHECK(committed_lines("out") == Lines{"k [0,10) 2"});
  source.push(0, at(26));
  run.advance(4s);
  CHECK(committed_lines("out") == Lines{"k [0,10) 2", "k [10,20) 2"});
}

}  // namespace
}  // namespace flow::test
