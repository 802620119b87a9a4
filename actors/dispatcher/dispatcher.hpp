#pragma once

#include <filesystem>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// Where a networked cluster's processes find these two.
inline constexpr const char* dispatcher_address = "dispatcher";
inline constexpr const char* job_manager_address = "jobmanager";

/// Is the JobManager's Client for every job of a networked cluster, so that a job outlasts its submitter and, since it
/// is stored in `state_dir`, the JobManager's process. It has a thread of its own, and blocks on the disk.
/// Throws an `Error` if it cannot take over the folder.
DispatcherActor spawn_dispatcher(caf::actor_system& system, const Host& host, const JobManagerActor& job_manager,
                                 const std::filesystem::path& state_dir);

}  // namespace flow
