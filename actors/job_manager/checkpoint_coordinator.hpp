#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/job_manager/checkpoint_agenda.hpp"
#include "actors/job_manager/checkpoint_log.hpp"
#include "libflow/platform/environment.hpp"
#include "messages/task_messages.hpp"

namespace flow {

/// Gathers one checkpoint at a time, and keeps the latest complete one for the next attempt.
class CheckpointCoordinator {
 public:
  CheckpointCoordinator(const JobGraph& graph, const RecoveryPlan& plan, const Clock& clock)
      : graph_(graph), plan_(plan), clock_(clock), log_(plan.interval) {}

  /// An attempt is about to start, from `stored` if there is one. Returns why it cannot, if that is so.
  [[nodiscard]] std::optional<std::string> start_from(std::optional<Checkpoint> stored, CheckpointId highest_id);
  Restore restore_for(const TaskId& task) const;
  /// For each vertex, what had been counted before this attempt.
  const std::vector<Counters>& counted_before() const { return counted_before_; }

  /// Adds that to this attempt's counters.
  std::vector<Counters> with_earlier(std::vector<Counters> counters) const;
  /// `counters` has an entry for each vertex, or none.
  std::uint64_t records_read_in(const std::vector<Counters>& counters) const;
  std::uint64_t records_read_by(const Checkpoint& checkpoint) const;

  CheckpointOrder begin(Attempt attempt, Occasion occasion);
  /// Returns true if that was the last acknowledgement missing.
  bool acknowledge(AcknowledgeCheckpoint acknowledgement);
  /// Null unless one has begun and is not complete.
  const Checkpoint* pending() const { return pending_ ? &*pending_ : nullptr; }
  /// Of the one that was begun last.
  Occasion occasion() const { return occasion_; }
  CheckpointId highest_id() const { return highest_id_; }
  const Checkpoint& complete();
  void abandon(const std::string& cause);
  const CheckpointHistory& history();

 private:
  const OperatorState* state_of(const JobVertex& vertex) const;
  void log_pending();

  const JobGraph& graph_;
  const RecoveryPlan& plan_;
  const Clock& clock_;
  CheckpointLog log_;
  std::optional<Checkpoint> latest_;
  Timestamp highest_watermark_ = Timestamp::min();
  std::vector<Counters> counted_before_;

  CheckpointId highest_id_{};
  std::optional<Checkpoint> pending_;
  Occasion occasion_ = Occasion::periodic;
  std::set<TaskId> unacknowledged_;
};

}  // namespace flow
