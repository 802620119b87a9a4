#pragma once

#include <optional>

#include "actors/job_manager/deployment.hpp"
#include "actors/job_manager/restart_policy.hpp"

namespace flow {

/// Something that has gone wrong with a job.
struct Trouble {
  Failure failure;
  Fault fault = Fault::certain;
  /// A worker has ended, which its neighbors may have taken for an outage before the cause was known.
  bool explains_outage = false;
};

/// Finds the cause among the failures of an attempt, and says whether another attempt follows.
class Failover {
 public:
  /// For a task that has failed, or was canceled without an order.
  Trouble trouble_in(const UpdateTaskExecutionState& update, const JobGraph& graph, const Deployment& deployment) const;

  /// Returns false if the trouble only follows from an earlier one. `records_read` is how far the job had come.
  bool take(const Trouble& trouble, std::uint64_t records_read);
  /// Set once the job cannot go on.
  const std::optional<Failure>& fatal_failure() const { return fatal_failure_; }
  /// The failed attempt's tasks have ended: how long to wait before the next. Empty if that has been asked already.
  std::optional<Duration> take_delay();

  void note_tasks_started() { has_started_tasks_ = true; }
  void note_checkpoint(std::uint64_t records_read) { restarts_.note_checkpoint(records_read); }

 private:
  struct Setback {
    Fault fault = Fault::outage;
    Duration delay{};
  };

  RestartPolicy restarts_;
  /// Set from a failure until its attempt's tasks have ended.
  std::optional<Setback> setback_;
  std::optional<Failure> fatal_failure_;
  bool has_started_tasks_ = false;
};

}  // namespace flow
