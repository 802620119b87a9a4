#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "libflow/api/job.hpp"
#include "libflow/report/summary.hpp"

namespace flow {

/// How a caller follows and stops a run. The functions are called one at a time, from the engine's threads.
struct Monitor {
  /// By default, warnings go to standard error.
  std::function<void(const std::string&)> on_warning = {};
  /// Called a few times a second.
  std::function<void(const Summary&)> on_progress = {};
  /// Cancels the job.
  std::stop_token stop = {};
  /// Has `stop` first take a savepoint, and commit the output so far.
  bool stop_with_savepoint = false;
  /// Called before the job starts, if it resumes from a checkpoint or a savepoint.
  std::function<void(const std::string&)> on_resume = {};
  /// Gets the dashboard's link if `Options::web_port` is set. By default, that goes to standard error.
  std::function<void(const std::string&)> on_web_link = {};
};

/// An operator failed. The text names it, the cause, and if it is known, the file and line of the record.
class JobFailed : public Error {
 public:
  JobFailed(const std::string& message, Summary summary)
      : Error(message), summary_(std::make_shared<const Summary>(std::move(summary))) {}

  const Summary& summary() const { return *summary_; }

 private:
  std::shared_ptr<const Summary> summary_;
};

/// Runs the job in this process until it has finished or been canceled.
/// Throws an `Error` if it cannot start, and `JobFailed` if it fails.
Summary run(const Job& job, const Options& options = {}, const Monitor& monitor = {});

}  // namespace flow
