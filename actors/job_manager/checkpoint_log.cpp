#include "actors/job_manager/checkpoint_log.hpp"

namespace flow {
namespace {

constexpr std::size_t most_recent = 20;

}  // namespace

void CheckpointLog::begin(const Checkpoint& checkpoint, bool is_savepoint) {
  if (history_.recent.size() == most_recent) history_.recent.erase(history_.recent.begin());
  history_.recent.push_back(
      {.id = checkpoint.id, .is_savepoint = is_savepoint, .triggered = checkpoint.taken, .folder = checkpoint.folder});
}

void CheckpointLog::update(const Checkpoint& checkpoint, std::size_t unacknowledged, std::optional<VertexId> awaited,
                           Timestamp now) {
  CheckpointDetails& details = history_.recent.back();
  details.bytes = details.subtasks = 0;
  for (const OperatorState& saved : checkpoint.operators) {
    details.subtasks += static_cast<std::uint32_t>(saved.subtasks.size());
    for (const TaskState& state : saved.subtasks) details.bytes += state.own.size() + state.keyed_bytes;
  }
  details.acknowledged = details.subtasks - static_cast<std::uint32_t>(unacknowledged);
  details.awaited = awaited;
  details.duration = now - details.triggered;
}

void CheckpointLog::complete() {
  CheckpointDetails& details = history_.recent.back();
  details.status = CheckpointStatus::completed;
  ++history_.completed;
  history_.latest_completed = details;
  if (details.is_savepoint) history_.latest_savepoint = details;
}

void CheckpointLog::fail(const std::string& cause) {
  if (history_.recent.empty() || history_.recent.back().status != CheckpointStatus::in_progress) return;
  CheckpointDetails& details = history_.recent.back();
  details.status = CheckpointStatus::failed;
  details.failure = cause;
  ++history_.failed;
  history_.latest_failed = details;
}

}  // namespace flow
