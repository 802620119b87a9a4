#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "actors/host.hpp"
#include "libflow/checkpoint/state_folder.hpp"
#include "libflow/report/run_log.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

class LocalWeb;

/// Local mode: one job with a JobManager, a TaskManager and a Client of its own, in one actor system.
class LocalJob {
 public:
  /// Starts the job, or throws an `Error` if it cannot run. `on_end` is called from the Client when it has ended.
  LocalJob(caf::actor_system& system, const Host& host, const Job& job, Options options, const Monitor& monitor,
           std::function<void()> on_end);
  LocalJob(const LocalJob&) = delete;
  LocalJob& operator=(const LocalJob&) = delete;
  /// Ends the actors, and the job if it is still running, without waiting.
  ~LocalJob();

  void cancel(bool with_savepoint = false) const;
  /// Once the job has ended: lets go of its state folder, and gives its summary or throws `JobFailed`. It may block.
  Summary conclude();
  JobId id() const { return id_; }
  const JobManagerActor& job_manager() const { return job_manager_; }
  /// The Client writes to it until the job has ended.
  RunLog& log() const { return *log_; }

 private:
  JobId id_;
  std::optional<StateFolder> state_;
  std::shared_ptr<RunLog> log_;
  JobManagerActor job_manager_;
  TaskManagerActor task_manager_;
  ClientActor client_;
  std::stop_token stop_;
  /// Null unless the options ask for it.
  std::unique_ptr<LocalWeb> web_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

}  // namespace flow
