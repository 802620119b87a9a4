#pragma once

#include <functional>
#include <string>

#include "libflow/options.hpp"
#include "libflow/platform/environment.hpp"
#include "messages/finding.hpp"
#include "messages/ids.hpp"

namespace flow {

/// Where an attempt comes from.
struct Recovery {
  /// The same for a run and all that resume it.
  std::uint64_t owner = 0;
  /// The checkpoint that it starts from, and the attempt that took that. Both are zero if there is none.
  CheckpointId checkpoint{};
  std::uint32_t attempt = 0;
};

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
  Recovery recovery = {};
  /// Warns, and keeps the finding for the job's diagnosis.
  std::function<void(Finding)> diagnose = {};
};

}  // namespace flow
