#pragma once

#include <functional>
#include <string>

#include "libflow/options.hpp"
#include "libflow/platform/environment.hpp"
#include "messages/ids.hpp"

namespace flow {

/// What one subtask of an operator, a source or a sink knows of its place. It outlives them.
struct OperatorContext {
  TaskId task;
  std::string name;
  std::uint32_t parallelism = 1;
  const Options& options;
  Environment environment;
  /// Tells the user at once.
  std::function<void(std::string)> warn;
  /// Ends the subtask's wait for its connector. Any thread may call a copy of it, even after the job has ended.
  std::function<void()> wake;
};

}  // namespace flow
