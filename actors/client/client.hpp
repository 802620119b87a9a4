#pragma once

#include <functional>
#include <string>
#include <vector>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// The Client calls these one at a time.
struct JobListener {
  /// The last call has a terminal status, unless the job has been left running.
  std::function<void(const JobStatusChanged&)> on_status;
  std::function<void(const std::string&)> on_warning;
  /// If this is set, the Client asks for progress a few times a second.
  std::function<void(const std::vector<Counters>&)> on_progress = {};
  /// What worker processes print.
  std::function<void(const WorkerOutput&)> on_output = {};
};

/// Submits a job to the `JobTakerActor` at `address`, and follows it to its end. Send it `CancelJob` to cancel.
/// A job that has a `Launch` outlasts its JobManager, so the Client then waits for that to return.
ClientActor spawn_client(caf::actor_system& system, const Host& host, const Address& address, SubmitJob job,
                         JobListener listener);

}  // namespace flow
