#pragma once

#include <string>
#include <vector>

#include "libflow/api/main.hpp"

namespace flow {

/// What has this executable build the same job again, as a worker.
struct WorkerCommand {
  std::vector<std::string> words;
  /// Its standard input. Unlike the words, this has no small limit, and other users of its machine cannot see it.
  std::string input = {};
};

/// `flow::main`, for a program whose workers need another command than its own.
int job_main(int argc, char** argv, const CommandLine& command_line, const std::function<void(Job&)>& build,
             const WorkerCommand& worker);

}  // namespace flow
