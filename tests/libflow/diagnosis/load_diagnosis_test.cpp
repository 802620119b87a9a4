#include "libflow/diagnosis/diagnosis.hpp"
#include "libflow/diagnosis/verdict.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stalling_sink.hpp"
#include "tests/support/watched_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

struct JobWithSlowSink : WatchedJob {
  JobWithSlowSink() {
    options.batch_size = 2;
    const auto events = job.read(source, usual_time()).name("orders").filter([](const Event&) { return true; });
    events.write(discard());
    events.write(sink).name("archive");
  }

  /// Twenty records come in each second.
  void run_with_sink_taking(std::size_t per_second, int seconds) {
    each_second(seconds, [&](Timestamp now) {
      for (int record = 0; record < 10; ++record) push_to_both(now);
      sink.allow(per_second);
    });
  }

  StallingSink<Event> sink;
};

TEST_CASE_METHOD(JobWithSlowSink,
                 "backpressure is blamed on the operator that causes it, not on those that pass it on") {
  run_with_sink_taking(4, 30);
  CHECK(causes() == Lines{"\"archive\" causes backpressure: it is busy 100% of the time at 4 records/s a subtask, and "
                          "holds \"orders\" back 100% of the time"});
  CHECK(warnings().size() == 1);
}

TEST_CASE_METHOD(JobWithSlowSink, "a sink that keeps up is no finding") {
  run_with_sink_taking(20, 30);
  CHECK(run().details().findings.empty());
}

TEST_CASE_METHOD(JobWithSlowSink, "backpressure is only a note while the job gains on its backlog") {
  for (int second = 0; second < 1000; ++second) push_to_both(ten_o_clock - 1h + std::chrono::seconds(second));
  each_second(30, [this](Timestamp) { sink.allow(20); });
  CHECK(causes(Severity::note).size() == 1);
  CHECK(warnings().empty());
}

TEST_CASE_METHOD(JobWithSlowSink, "a checkpoint that waits for a stalled operator is named after a minute") {
  run_with_sink_taking(0, 50);
  CHECK(causes().size() == 1);
  run_with_sink_taking(0, 20);
  REQUIRE(causes().size() == 2);
  CHECK(causes().back() == "checkpoint 1 has waited 65s for \"filter\", and no output is committed until it is done");
}

TEST_CASE_METHOD(WatchedJob, "a subtask that does not answer is named") {
  sum_up();
  run_well(40);
  JobDetails details = run().details();
  details.vertices[1].subtasks.front().heard = details.now - 35s;
  const std::vector<Finding> findings = diagnose(details, {});
  REQUIRE(findings.size() == 1);
  CHECK(findings.front().cause == "\"totals\" is stuck: it has been in one call for 35s");
}

struct JobWithKeys : WatchedJob {
  void run_with(int hot_in_ten, const std::string& hot, const std::string& prefix = "") {
    options.parallelism = 2;
    sum_up();
    int number = 0;
    each_second(12, [&](Timestamp now) {
      for (int record = 0; record < 100; ++record, ++number) {
        push(number / 10 % 2, now, number % 10 < hot_in_ten ? hot : prefix + std::to_string(number));
        if (record % 3 == 0) run().settle();
      }
    });
  }
};

TEST_CASE_METHOD(JobWithKeys, "a hot key is named without its control characters, and is a warning once it hurts") {
  run_with(10, "tea\x1b[2J");
  CHECK(causes(Severity::note) == Lines{"\"totals\" has a hot key: \"tea\\x1b[2J\" is on 100% of its records, and they "
                                        "all go to one of its 2 subtasks"});
  CHECK(warnings().empty());

  JobDetails details = run().details();
  details.vertices[1].subtasks.front().rates.busy = 0.95;
  CHECK(diagnose(details, {}).front().severity == Severity::warning);
}

TEST_CASE_METHOD(JobWithKeys, "a key is hot only well above a subtask's share, and a long common prefix makes none") {
  const int hot_in_ten = GENERATE(0, 4, 8);
  run_with(hot_in_ten, "tea", std::string(300, 'x'));
  CHECK(run().details().findings.size() == (hot_in_ten == 8 ? 1 : 0));
}

/// Refuses to make files below a checkpoint's folder.
struct FailingDisk : MemoryFileSystem {
  std::unique_ptr<OutputFile> create(const std::string& path) override {
    if (failures > 0 && path.contains("/chk-")) {
      --failures;
      throw Outage("the disk does not answer");
    }
    return MemoryFileSystem::create(path);
  }

  int failures = 0;
};

struct JobOnFailingDisk : FailingDisk, WatchedJob {
  JobOnFailingDisk() {
    files = this;
    job.read(source, usual_time()).write(flow::files("out"));
  }
};

TEST_CASE_METHOD(JobOnFailingDisk, "checkpoints that keep failing are named with their cause, until one completes") {
  run_well(7);
  failures = 3;
  run_well(16);
  CHECK(causes() == Lines{"the last 3 checkpoints failed, so no output is committed: the disk does not answer"});
  CHECK_THAT(verdict(run().details()), mentions("\nwarning: the last 3 checkpoints"));
  run_well(20);
  const JobDetails details = run().details();
  CHECK(details.findings.empty());
  CHECK(details.restarts == 3);
  CHECK(details.failures.size() == 3);
  CHECK(details.checkpoints.failed == 3);
  CHECK(details.checkpoints.restored == 3);
}

TEST_CASE_METHOD(JobOnFailingDisk, "one failed checkpoint is no finding") {
  failures = 1;
  each_second(20, [this](Timestamp) { CHECK(causes().empty()); });
  CHECK(run().details().checkpoints.failed == 1);
}

TEST_CASE_METHOD(WatchedJob, "a job that keeps restarting is named with its cause") {
  job.read(source, usual_time()).filter([](const Event&) -> bool { throw Outage("no database"); }).write(discard());
  run_well(20);
  REQUIRE(causes().size() == 1);
  CHECK(causes().front().ends_with("times with no checkpoint between: \"filter\" failed: no database"));
}

}  // namespace
}  // namespace flow::test
