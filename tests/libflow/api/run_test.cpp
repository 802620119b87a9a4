#include <atomic>
#include <stop_token>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// An endless source of one event a second, which counts what it has made.
auto counted_events(std::atomic<std::int64_t>& made, std::size_t key_size = 1) {
  return generate([&made, key_size](std::uint64_t index) {
    ++made;
    return at(static_cast<std::int64_t>(index), std::string(key_size, 'k'));
  });
}

TEST_CASE("a job can be run again, and starts afresh") {
  Job job("twice");
  Observer seen;
  seen.watch(sum_per_window(read_events(job, at_each({1, 2, 15}))));
  for (const std::uint32_t parallelism : {0, 3}) {
    const Summary summary = run(job, {.parallelism = parallelism});
    CHECK(summary.job == "twice");
    CHECK(summary.status == JobStatus::finished);
    CHECK(summary.read == 3);
    CHECK(seen.rows() == Lines{"k [0,10) 2", "k [10,20) 1"});
    seen.totals.clear();
  }
}

TEST_CASE("a stop request cancels an endless job, which commits nothing") {
  std::stop_source stop;
  std::atomic<std::int64_t> made = 0;
  Events collected;
  Job job;
  const auto events = job.read(counted_events(made).splits(2));
  events.write(collect(collected));
  events.write(callback([&](const Event&) { stop.request_stop(); }));
  if (GENERATE(false, true)) stop.request_stop();
  CHECK(run(job, {.parallelism = 2}, {.stop = stop.get_token()}).status == JobStatus::canceled);
  CHECK(collected.empty());
}

TEST_CASE("a monitor hears of progress and warnings while the job runs") {
  std::stop_source stop;
  Lines warnings;
  Job job;
  job.read(generate([](std::uint64_t) { return at(9'000'000'000); }).rate(1000), by_time().in_order()).write(discard());
  const Summary summary = run(job, {},
                              {.on_warning = [&](const std::string& text) { warnings.push_back(text); },
                               .on_progress =
                                   [&](const Summary& progress) {
                                     if (progress.read > 0 && !warnings.empty()) stop.request_stop();
                                   },
                               .stop = stop.get_token()});
  CHECK(summary.status == JobStatus::canceled);
  CHECK(warnings.size() == 1);
  CHECK(summary.warnings == warnings);
}

TEST_CASE("a monitor that throws fails the run") {
  Job job;
  job.read(generate([](std::uint64_t) { return at(0); }).rate(1000)).write(discard());
  CHECK_THROWS_WITH(run(job, {}, {.on_progress = [](const Summary&) { throw Error("broken"); }}),
                    mentions("monitor failed: broken"));
}

TEST_CASE("whatever a function throws stops an endless job, and comes out of run with the operator's name") {
  using Thrower = void (*)();
  const auto [thrower, cause] =
      GENERATE(table<Thrower, std::string>({{[] { throw std::out_of_range("range"); }, "range"},
                                            {[] { throw "text"; }, "text"},
                                            {[] { throw 42; }, "not a std::exception"}}));
  std::atomic<std::int64_t> made = 0;
  Job job;
  job.read(counted_events(made).splits(3)).write(callback([fail = thrower](const Event&) { fail(); })).name("mine");
  try {
    run(job, {.parallelism = 3});
    FAIL("the job ended well");
  } catch (const JobFailed& failure) {
    CHECK_THAT(failure.what(), mentions("\"mine\" failed") && mentions(cause));
    CHECK(failure.summary().status == JobStatus::failed);
  }
}

TEST_CASE_METHOD(Sandbox, "behind a slow sink, the records in flight stay bounded, and the job can be canceled") {
  options.parallelism = GENERATE(1U, 3U);
  options.batch_size = 16;
  std::atomic<std::int64_t> made = 0;
  const StallingSink<Total> sink;
  sum_per_window(job.read(counted_events(made), by_time().in_order()).rebalance().filter(&Event::value), tumbling(1s))
      .write(sink);
  TestRun run = start();
  for (std::int64_t round = 1; round <= 20; ++round) {
    sink.allow(500);
    run.advance(1s);
    REQUIRE(std::ssize(sink.taken()) == 500 * round);
    REQUIRE(made - std::ssize(sink.taken()) < 1000);
  }
  CHECK(run.cancel().status == JobStatus::canceled);
}

TEST_CASE_METHOD(Sandbox, "behind a stalled sink, large records in flight are bounded in bytes") {
  constexpr std::int64_t record_bytes = 100'000;
  std::atomic<std::int64_t> made = 0;
  job.read(counted_events(made, record_bytes)).filter(&Event::value).write(StallingSink<Event>());
  start().advance(1min);
  CHECK(made > 0);
  CHECK(made * record_bytes < 16'000'000);
}

TEST_CASE("on real threads, a source never runs far ahead of its sink") {
  std::stop_source stop;
  std::atomic<std::int64_t> made = 0;
  std::int64_t taken = 0;
  std::int64_t most_ahead = 0;
  Job job;
  job.read(counted_events(made).splits(2)).write(callback([&](const Event&) {
    most_ahead = std::max(most_ahead, made - ++taken);
    if (taken == 100'000) stop.request_stop();
  }));
  run(job, {.parallelism = 2, .batch_size = 64}, {.stop = stop.get_token()});
  CHECK(taken >= 100'000);
  CHECK(most_ahead < 2000);
}

TEST_CASE_METHOD(Sandbox, "a test run that cannot end says why") {
  job.read(TestSource<Event>()).write(discard());
  CHECK_THROWS_WITH(finish(), mentions("Close its test sources"));
}

}  // namespace
}  // namespace flow::test
