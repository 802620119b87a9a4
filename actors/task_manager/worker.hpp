#pragma once

#include <functional>
#include <memory>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

struct Program;

struct WorkerConfig {
  TaskManagerActor task_manager;
  /// Called once. It gives the job's code at any parallelism, or throws why it cannot.
  std::function<std::shared_ptr<const Program>(const SubmitTask&)> code;
};

/// Runs the subtasks of one attempt that its TaskManager gives it. When it ends, it cancels those that are left.
WorkerActor spawn_worker(caf::actor_system& system, const Host& host, WorkerConfig config);

}  // namespace flow
