#pragma once

#include <memory>
#include <string>

#include "libflow/api/job.hpp"
#include "libflow/plan/program.hpp"

namespace flow {

/// Checks a job, gives its unread late and rejected records a sink, and settles names, parallelism and routing.
/// `options.parallelism` must be set. `run` names the folder in which this run keeps records aside.
/// Throws an `Error` if the job cannot run.
std::shared_ptr<const Program> compile(const Job& job, const Options& options, const std::string& run);

}  // namespace flow
