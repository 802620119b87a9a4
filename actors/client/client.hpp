#pragma once

#include <functional>
#include <string>
#include <vector>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// The Client calls these one at a time.
struct JobListener {
  /// The last call has a terminal status, whatever happens to the JobManager.
  std::function<void(const JobStatusChanged&)> on_status;
  std::function<void(const std::string&)> on_warning;
  /// If this is set, the Client asks for progress a few times a second.
  std::function<void(const std::vector<Counters>&)> on_progress = {};
};

/// Submits a job and follows it to its end. Send it `CancelJob` to cancel.
ClientActor spawn_client(caf::actor_system& system, const Host& host, const Address& job_manager, SubmitJob job,
                         JobListener listener);

}  // namespace flow
