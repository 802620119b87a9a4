#pragma once

#include <memory>
#include <string>

#include "libflow/api/run.hpp"
#include "messages/job_details.hpp"

namespace flow {

struct TestOptions {
  /// Unlike in `flow::run`, the parallelism is 1 unless set.
  Options options = {};
  /// The wall clock at the start: 2030-01-01 00:00:00 UTC.
  Timestamp now = Timestamp::from_seconds(1'893'456'000);
  /// Null for this machine's files.
  FileSystem* files = nullptr;
};

/// Runs a job on the real actors, but on the caller's thread and in virtual time, so that a test needs no sleeps.
/// Between its calls nothing happens. Each call throws `JobFailed` if the job has failed.
///
///     flow::TestSource<Order> orders;
///     ...
///     flow::TestRun run(job);
///     orders.push({"tea", 250, noon});
///     run.advance(1min);
class TestRun {
 public:
  explicit TestRun(const Job& job, const TestOptions& options = {});
  TestRun(const TestRun&) = delete;
  TestRun& operator=(const TestRun&) = delete;
  ~TestRun();

  /// Lets the job do all that it can without the clock moving.
  void settle();
  /// Moves the clock, and lets the job act on each timer on the way.
  void advance(Duration span);
  /// Runs the job to its end. Throws an `Error` if it has not ended after a virtual hour.
  Summary finish();
  /// Cancels the job, and runs until it has stopped.
  Summary cancel();
  /// Stops the job with a savepoint, which the summary names.
  Summary stop();

  Timestamp now() const;
  /// The counts lag by up to half a second of virtual time until the job has ended.
  Summary summary() const;
  /// Its metrics, which lag by up to a second of virtual time, and its diagnosis.
  JobDetails details();
  /// What `print()` has written.
  std::string printed() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flow
