#pragma once

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// Runs one job, from the grant of its slots until it has ended, and tells the JobManager of each change of status.
JobMasterActor spawn_job_master(caf::actor_system& system, Host host, JobManagerActor job_manager, SubmitJob job);

}  // namespace flow
