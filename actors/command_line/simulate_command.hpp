#pragma once

#include "actors/command_line/job_flags.hpp"

namespace flow {

/// Does what `--simulate` asks for, and returns the exit code.
int simulate_to_exit(const Job& job, const Invocation& invocation);

}  // namespace flow
