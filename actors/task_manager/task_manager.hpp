#pragma once

#include <memory>

#include "actors/task_manager/launcher.hpp"

namespace flow {

struct TaskManagerConfig {
  Address address;
  Address job_manager;
  Resources resources;
  std::shared_ptr<Launcher> launcher;
};

/// Offers its slots to the JobManager, and launches a worker for each attempt that it is given tasks of.
/// It runs no user code.
TaskManagerActor spawn_task_manager(caf::actor_system& system, const Host& host, TaskManagerConfig config);

}  // namespace flow
