#pragma once

#include <optional>
#include <string>

#include "actors/simulation/cluster.hpp"
#include "actors/simulation/timeline.hpp"
#include "libflow/checkpoint/state_folder.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

/// Submits the job, and does so again, perhaps at another parallelism, if the JobManager is lost or finds no slots,
/// or after stopping it.
class User {
 public:
  User(const Job& job, const Setup& setup, Cluster& cluster, Dice& dice, Timeline& timeline)
      : job_(job), setup_(setup), cluster_(cluster), dice_(dice), timeline_(timeline) {}

  void submit();
  /// Its own process is gone, and with it all that it knew of the run.
  void start_over_after(Cluster::Time downtime);
  /// Asks for a savepoint. Returns false if the job has not been submitted, or is already being stopped.
  bool stop_for(Cluster::Time downtime);

  bool done() const { return done_; }
  const std::optional<std::string>& failure() const { return failure_; }
  std::uint64_t records_read() const { return records_read_; }

 private:
  void open_state_folder();
  void hear(const JobStatusChanged& change);
  void go_on_after_stop(const JobStatusChanged& change);
  void finish(const JobStatusChanged& change);
  void submit_after(Cluster::Time delay);

  const Job& job_;
  const Setup& setup_;
  Cluster& cluster_;
  Dice& dice_;
  Timeline& timeline_;

  std::optional<StateFolder> state_folder_;
  RecoveryPlan recovery_;
  /// What the command gives to `-s`.
  std::string savepoint_;
  std::uint64_t submissions_ = 0;
  /// Of the latest submission.
  std::optional<caf::actor_id> job_manager_;
  /// Null once that has ended.
  ClientActor client_;
  /// Set once it has been asked to stop.
  std::optional<Cluster::Time> downtime_;
  /// Empty once that has got its slots.
  std::optional<Cluster::Time> waits_since_;
  /// Only the latest plan to submit is carried out.
  std::uint64_t plans_ = 0;

  bool done_ = false;
  std::optional<std::string> failure_;
  std::uint64_t records_read_ = 0;
};

}  // namespace flow
