#pragma once

#include "libflow/api/job.hpp"
#include "libflow/options.hpp"

namespace flow {

/// Whether a TaskManager has started this process.
bool is_worker_process();

/// Hosts the subtasks that the TaskManager sends, and then exits: what the program does after its job is for the user's
/// own process to do, once.
[[noreturn]] void run_as_worker(const Job& job, const Options& options, Duration longest_call);

}  // namespace flow
