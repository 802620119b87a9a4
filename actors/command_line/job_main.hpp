#pragma once

#include <functional>
#include <string>
#include <vector>

#include "actors/command_line/job_flags.hpp"

namespace flow {

/// What has this executable build the same job again, as a worker.
struct WorkerCommand {
  std::vector<std::string> words;
  /// Its standard input. Unlike the words, this has no small limit, and other users of its machine cannot see it.
  std::string input = {};
};

/// What `flow::main` does once it has parsed the command line. Returns the exit code.
int job_main(const Invocation& invocation, const WorkerCommand& worker, const std::function<void(Job&)>& build,
             const std::function<void(const Summary&)>& on_finished);

}  // namespace flow
