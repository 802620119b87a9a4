#pragma once

#include <string>
#include <vector>

#include "libflow/api/run.hpp"

namespace flow {

struct Submission {
  /// `HOST:PORT`.
  std::string job_manager;
  /// The command line with which this executable builds the same job again.
  std::vector<std::string> words;
  /// Its standard input.
  std::string input;
  bool detached = false;
  std::function<void(JobId, std::uint32_t parallelism)> on_submitted;
};

/// As `flow::run`, but on a cluster. If it is detached, it returns once the JobManager has stored the job.
Summary run_on_cluster(const Job& job, Options options, const Monitor& monitor, const Submission& submission);

}  // namespace flow
