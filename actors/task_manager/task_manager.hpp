#pragma once

#include <map>
#include <memory>
#include <string>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

struct Program;

struct TaskManagerConfig {
  Address address;
  Address job_manager;
  Resources resources;
  /// The code that it can run, by `JobGraph::program`.
  std::map<std::string, std::shared_ptr<const Program>> programs;
};

/// Offers its slots to the JobManager, and runs the subtasks that it is given.
TaskManagerActor spawn_task_manager(caf::actor_system& system, const Host& host, TaskManagerConfig config);

}  // namespace flow
