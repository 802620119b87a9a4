#include "actors/job_manager/checkpoint_coordinator.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "libflow/checkpoint/checkpoint_store.hpp"

namespace flow {

std::optional<std::string> CheckpointCoordinator::start_from(std::optional<Checkpoint> stored,
                                                             CheckpointId highest_id) {
  highest_id_ = std::max(highest_id_, highest_id);
  if (stored && (!latest_ || stored->id > latest_->id)) latest_ = std::move(stored);
  counted_before_.assign(graph_.vertices.size(), {});
  if (!latest_) return std::nullopt;
  log_.count_restore();

  for (const OperatorState& saved : latest_->operators) {
    const auto vertex = std::ranges::find(graph_.vertices, saved.name, &JobVertex::name);
    for (const TaskState& state : saved.subtasks) {
      highest_watermark_ = std::max(highest_watermark_, state.watermark);
      if (vertex != graph_.vertices.end()) {
        counted_before_[static_cast<std::size_t>(vertex - graph_.vertices.begin())] += state.counters;
      } else if (!state.meaning.empty()) {
        return fmt::format(
            "there is state for \"{}\" ({}), and the job has no operator of that name\n"
            "  Give it that name with .name(...), or start without the state: --fresh.",
            saved.name, state.meaning);
      }
    }
  }
  return std::nullopt;
}

Restore CheckpointCoordinator::restore_for(const TaskId& task) const {
  if (!latest_) return {};
  Restore restore{latest_->id, latest_->attempt, latest_->folder, {}, highest_watermark_};
  const JobVertex& vertex = graph_[task.vertex];
  const OperatorState* saved = state_of(vertex);
  if (saved != nullptr && (vertex.kind == VertexKind::transformation || task.subtask == 0))
    restore.states = saved->subtasks;
  return restore;
}

const OperatorState* CheckpointCoordinator::state_of(const JobVertex& vertex) const {
  const auto saved = std::ranges::find(latest_->operators, vertex.name, &OperatorState::name);
  if (saved == latest_->operators.end()) return nullptr;
  const bool has_state =
      std::ranges::any_of(saved->subtasks, [](const TaskState& state) { return !state.meaning.empty(); });
  return has_state ? &*saved : nullptr;
}

std::vector<Counters> CheckpointCoordinator::with_earlier(std::vector<Counters> counters) const {
  for (auto [total, earlier] : std::views::zip(counters, counted_before_)) total += earlier;
  return counters;
}

std::uint64_t CheckpointCoordinator::records_read_in(const std::vector<Counters>& counters) const {
  std::uint64_t records = 0;
  for (const auto& [vertex, counted] : std::views::zip(graph_.vertices, counters)) {
    if (vertex.kind == VertexKind::source) records += counted.records_in;
  }
  return records;
}

std::uint64_t CheckpointCoordinator::records_read_by(const Checkpoint& checkpoint) const {
  std::vector<Counters> totals;
  for (const OperatorState& saved : checkpoint.operators) {
    totals.emplace_back();
    for (const TaskState& state : saved.subtasks) totals.back() += state.counters;
  }
  return records_read_in(totals);
}

CheckpointOrder CheckpointCoordinator::begin(Attempt attempt, Occasion occasion) {
  highest_id_ = CheckpointId{std::to_underlying(highest_id_) + 1};
  const std::string folder = is_savepoint(occasion) ? savepoint_folder(plan_, attempt.job, highest_id_)
                                                    : checkpoint_folder(plan_, highest_id_);
  pending_ = {highest_id_, graph_.name, plan_.lineage, attempt.number, clock_.now(), folder, {}};
  log_.begin(*pending_, is_savepoint(occasion));
  occasion_ = occasion;
  unacknowledged_.clear();
  for (std::uint32_t index = 0; index < graph_.vertices.size(); ++index) {
    const JobVertex& vertex = graph_.vertices[index];
    pending_->operators.push_back(
        {vertex.name, std::vector<TaskState>(vertex.parallelism), vertex.kind == VertexKind::source});
    for (std::uint32_t subtask = 0; subtask < vertex.parallelism; ++subtask)
      unacknowledged_.insert({attempt, VertexId{index}, subtask});
  }
  return {highest_id_, folder, ends_the_attempt(occasion), occasion == Occasion::end};
}

bool CheckpointCoordinator::acknowledge(AcknowledgeCheckpoint acknowledgement) {
  auto& [task, checkpoint, state] = acknowledgement;
  if (!pending_ || checkpoint != pending_->id || unacknowledged_.erase(task) == 0) return false;
  state.counters.wait.reset();
  if (task.subtask == 0) state.counters += counted_before_[index_of(task.vertex)];
  pending_->operators[index_of(task.vertex)].subtasks[task.subtask] = std::move(state);
  return unacknowledged_.empty();
}

const Checkpoint& CheckpointCoordinator::complete() {
  log_pending();
  log_.complete();
  latest_ = std::exchange(pending_, std::nullopt);
  return *latest_;
}

void CheckpointCoordinator::abandon(const std::string& cause) {
  log_pending();
  log_.fail(cause);
  pending_.reset();
}

const CheckpointHistory& CheckpointCoordinator::history() {
  log_pending();
  return log_.history();
}

void CheckpointCoordinator::log_pending() {
  if (!pending_) return;
  const auto awaited = unacknowledged_.empty() ? std::nullopt : std::optional(unacknowledged_.begin()->vertex);
  log_.update(*pending_, unacknowledged_.size(), awaited, clock_.now());
}

}  // namespace flow
