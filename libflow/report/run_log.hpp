#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/api/run.hpp"
#include "libflow/plan/program.hpp"
#include "messages/job_messages.hpp"

namespace flow {

/// Gathers what is heard of one run, tells its `Monitor`, and makes its outcome. For one thread at a time.
class RunLog {
 public:
  RunLog(std::shared_ptr<const Program> program, const Environment& environment, Monitor monitor);

  void add(const JobStatusChanged& change);
  void add_warning(const std::string& text);
  void add_progress(const std::vector<Counters>& counters);

  Summary summary() const;
  /// Once the job has ended: its summary, or `JobFailed`. This may read the input, to name a line.
  Summary outcome();

 private:
  std::string explain(const Failure& failure) const;

  std::shared_ptr<const Program> program_;
  Environment environment_;
  Monitor monitor_;
  std::chrono::nanoseconds started_;
  std::optional<std::chrono::nanoseconds> ended_;
  JobStatusChanged latest_;
  std::optional<std::uint64_t> read_earlier_;
  std::vector<std::string> warnings_;
};

}  // namespace flow
