#pragma once

#include <memory>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

struct Program;

struct SubtaskConfig {
  SubmitTask submitted;
  std::shared_ptr<const Program> program;
  /// Hears of each change of state.
  WorkerActor worker;
  /// Takes all other reports.
  TaskManagerActor task_manager;
};

/// Runs one subtask of one operator, and ends with it.
SubtaskActor spawn_subtask(caf::actor_system& system, const Host& host, const SubtaskConfig& config);

}  // namespace flow
