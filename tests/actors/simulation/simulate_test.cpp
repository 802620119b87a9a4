#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

TimedStream<Event> thousand_events(Job& job) {
  Events events;
  for (std::int64_t index = 0; index < 1000; ++index) events.push_back(at(index, std::to_string(index % 7)));
  return read_events(job, events);
}

Job windowed_job() {
  Job job;
  sum_per_window(thousand_events(job)).write(files("totals"));
  return job;
}

Job job_that_counts_in_a_lambda() {
  Job job;
  job.read(range(0, 1000)).map([count = 0](std::int64_t) mutable { return ++count; }).write(files("numbers"));
  return job;
}

TEST_CASE("a seed has the same timeline every time, and another seed has another") {
  const Job job = windowed_job();
  const std::string timeline = simulate(job, {.first_seed = 7}).timeline;
  CHECK_THAT(timeline, mentions("FAULT"));
  CHECK(simulate(job, {.first_seed = 7}).timeline == timeline);
  CHECK(simulate(job, {.first_seed = 5, .seeds = 3}).timeline == timeline);
  CHECK(simulate(job, {.first_seed = 8}).timeline.substr(6) != timeline.substr(6));
}

TEST_CASE("every kind of fault fires, and crashes hit every step") {
  const SimulationReport report = simulate(windowed_job(), {.seeds = 200});
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK(report.faults.size() == 12);
  CHECK(report.aimed_crashes.size() == 20);
}

TEST_CASE("a script plays its incidents at their times, and no others") {
  const SimulationReport report =
      simulate(windowed_job(), {.script = {{.at = 3s, .mishap = Mishap::process_crash, .node = 2},
                                           {.at = 6s, .mishap = Mishap::partition, .node = 1, .lasts = 10s}}});
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK_THAT(report.timeline, mentions("3.000000 s  FAULT TaskManager 2 is killed"));
  CHECK_THAT(report.timeline, mentions("6.000000 s  FAULT TaskManager 1 is cut off from JobManager for 10.000000 s"));
  CHECK(report.faults.size() == 2);
  CHECK_THAT(report.timeline, mentions("attempt 2 is deployed to 1 slots, from checkpoint"));
  CHECK_THAT(report.timeline, mentions("attempt 3 is deployed to 2 slots, from checkpoint"));
}

TEST_CASE("a job on 200 TaskManagers outlasts the crash of one") {
  Job job;
  job.read(range(0, 1000).splits(200)).write(files("numbers"));
  const SimulationReport report = simulate(job, {.script = {{.at = 1s, .mishap = Mishap::process_crash, .node = 200}}});
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK_THAT(report.timeline, mentions("attempt 1 is deployed to 200 slots") && mentions("attempt 2 is deployed"));
}

TEST_CASE("a job that is stopped with a savepoint goes on at another parallelism") {
  const SimulationReport report = simulate(windowed_job(), {.script = {{.at = 1s, .mishap = Mishap::savepoint}}});
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK_THAT(report.timeline, mentions("has stopped with a savepoint") && mentions("submitted at parallelism 3"));
  CHECK(report.seeds_restored_in_mid_input == 1);
}

TEST_CASE("a connection that breaks between two TaskManagers restarts the job") {
  const SimulationReport report =
      simulate(windowed_job(), {.script = {{.at = 1s, .mishap = Mishap::broken_connection, .node = 1, .peer = 2}}});
  CHECK(report.passed());
  CHECK_THAT(report.timeline, mentions("attempt 2 is deployed"));
}

TEST_CASE("a script that makes no sense is refused") {
  const auto play = [](const Incident& incident) { simulate(windowed_job(), {.script = {incident}}); };
  CHECK_THROWS_WITH(play({.mishap = Mishap::partition, .node = 1, .peer = 1}), mentions("two different nodes"));
  CHECK_THROWS_WITH(play({.mishap = Mishap::worker_crash, .node = job_manager_node}), mentions("no subtasks"));
  CHECK_THROWS_WITH(play({.at = -1s}), mentions("negative"));
}

TEST_CASE("a counter kept in a lambda is caught, and its seed shows the same again") {
  const SimulationReport report = simulate(job_that_counts_in_a_lambda(), {.seeds = 20});
  REQUIRE(report.finding);
  CHECK_THAT(report.finding->text, mentions("missing"));
  const SimulationReport replay = simulate(job_that_counts_in_a_lambda(), {.first_seed = report.finding->seed});
  REQUIRE(replay.finding);
  CHECK(replay.finding->text == report.finding->text);
}

TEST_CASE("a result that varies without faults is checked less, and raises no alarm") {
  Job job;
  SECTION("by arrival order") {
    job.read(generate(1000, [](std::uint64_t index) { return at(0, "k", static_cast<std::int64_t>(index)); }).splits(3))
        .key_by(&Event::key)
        .aggregate(sum(&Event::value))
        .write(files("running"));
  }
  SECTION("by processing time") {
    sum_per_window(job.read(range(at_each(std::vector<std::int64_t>(1000))), ingestion_time()), tumbling(1s))
        .write(files("totals"));
  }
  const SimulationReport report = simulate(job, {.seeds = 20});
  CHECK(report.passed());
  CHECK_FALSE(report.exact);
  CHECK_THAT(to_string(report), mentions("vary even without faults"));
}

TEST_CASE("a simulation calls no callback, fills no container and writes no file") {
  struct Undescribed {
    std::int64_t number = 0;
  };
  Sandbox sandbox;
  std::vector<std::int64_t> collected;
  int calls = 0;
  const auto numbers = sandbox.job.read(range(0, 200));
  numbers.write(collect(collected));
  numbers.write(files("out"));
  numbers.map([](std::int64_t number) { return Undescribed{number}; }).write(callback([&](Undescribed) { ++calls; }));

  const SimulationReport report = simulate(sandbox.job, {.seeds = 5, .files = &sandbox.disk});
  CHECK(report.passed());
  CHECK_THAT(to_string(report), mentions("\"collect\" is replaced") && mentions("\"callback\" is replaced"));
  CHECK(collected.empty());
  CHECK(calls == 0);
  CHECK(sandbox.disk.list("/").empty());
}

TEST_CASE("a job that cannot be simulated is refused with the reason") {
  Job job;
  SECTION("an endless source") {
    job.read(TestSource<Event>()).name("clicks").write(discard());
    CHECK_THROWS_WITH(simulate(job), mentions("\"clicks\" cannot be simulated"));
  }
  SECTION("a failure without faults") {
    job.read(range(0, 10)).map([](std::int64_t) -> int { throw Error("no rate"); }).write(discard());
    CHECK_THROWS_WITH(simulate(job), mentions("even without faults") && mentions("no rate"));
  }
}

}  // namespace
}  // namespace flow::test
