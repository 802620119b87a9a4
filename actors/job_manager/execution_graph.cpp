#include "actors/job_manager/execution_graph.hpp"

#include <algorithm>

namespace flow {
namespace {

bool may_go(ExecutionState from, ExecutionState to) {
  using enum ExecutionState;
  if (is_terminal(from)) return false;
  switch (to) {
    case deploying: return from == created;
    case ready: return from == deploying;
    case running: return from == ready;
    case drained: return from == running;
    // A task may have committed before the order to cancel reached it.
    case finished: return from == running || from == drained || from == canceling;
    case canceling: return from != canceling;
    case canceled:
    case failed: return true;
    case created: break;
  }
  return false;
}

}  // namespace

ExecutionGraph::ExecutionGraph(const JobGraph& graph, Attempt attempt, const std::vector<Address>& slots) {
  for (std::uint32_t vertex = 0; vertex < graph.vertices.size(); ++vertex) {
    for (std::uint32_t subtask = 0; subtask < graph.vertices[vertex].parallelism; ++subtask) {
      vertices_.push_back({{attempt, VertexId{vertex}, subtask}, slots.at(subtask)});
    }
  }
  count_in_[ExecutionState::created] = vertices_.size();
}

const ExecutionVertex* ExecutionGraph::find(const TaskId& task) const {
  const auto found = std::ranges::lower_bound(vertices_, task, {}, &ExecutionVertex::task);
  return found != vertices_.end() && found->task == task ? &*found : nullptr;
}

bool ExecutionGraph::transition(const TaskId& task, ExecutionState to) {
  ExecutionVertex* vertex = find_to_change(task);
  if (vertex == nullptr || !may_go(vertex->state, to)) return false;
  --count_in_[vertex->state];
  ++count_in_[to];
  vertex->state = to;
  if (is_terminal(to)) ++ended_;
  return true;
}

void ExecutionGraph::set_counters(const TaskId& task, const Counters& counters) {
  ExecutionVertex* vertex = find_to_change(task);
  if (vertex != nullptr && !is_terminal(vertex->state) && counters.serial >= vertex->counters.serial) {
    vertex->counters = counters;
  }
}

bool ExecutionGraph::all_are(ExecutionState state) const {
  const auto count = count_in_.find(state);
  return count != count_in_.end() && count->second == vertices_.size();
}

std::vector<Counters> ExecutionGraph::counters() const {
  std::vector<Counters> totals;
  for (const ExecutionVertex& vertex : vertices_) {
    if (vertex.task.subtask == 0) totals.emplace_back();
    totals.back() += vertex.counters;
  }
  return totals;
}

}  // namespace flow
