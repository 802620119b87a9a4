#pragma once

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// A job that has not got its slots after this many heartbeat intervals fails.
inline constexpr int max_ticks_waiting_for_slots = 30;

/// Keeps track of TaskManagers and their slots, and starts a JobMaster for each job. It runs no user code.
/// It gives up a TaskManager that has missed more heartbeats than its `patience`.
JobManagerActor spawn_job_manager(caf::actor_system& system, const Host& host, const Address& address,
                                  int patience = max_missed_heartbeats);

}  // namespace flow
