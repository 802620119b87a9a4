#pragma once

#include <optional>
#include <string>

#include "messages/checkpoint.hpp"
#include "messages/job_details.hpp"

namespace flow {

/// Keeps a job's `CheckpointHistory`. At most one checkpoint is in progress.
class CheckpointLog {
 public:
  explicit CheckpointLog(Duration interval) : history_{.interval = interval} {}

  void begin(const Checkpoint& checkpoint, bool is_savepoint);
  /// Takes the states that have come so far.
  void update(const Checkpoint& checkpoint, std::size_t unacknowledged, std::optional<VertexId> awaited, Timestamp now);
  void complete();
  /// Does nothing unless one is in progress.
  void fail(const std::string& cause);
  void count_restore() { ++history_.restored; }

  const CheckpointHistory& history() const { return history_; }

 private:
  CheckpointHistory history_;
};

}  // namespace flow
