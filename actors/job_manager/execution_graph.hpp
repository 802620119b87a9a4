#pragma once

#include <map>
#include <span>
#include <vector>

#include "messages/job_graph.hpp"
#include "messages/status.hpp"

namespace flow {

/// One subtask, as its JobMaster sees it.
struct ExecutionVertex {
  TaskId task;
  Address task_manager;
  ExecutionState state = ExecutionState::created;
  Counters counters = {};
};

/// A `JobGraph` unfolded into the subtasks of one attempt, each with its state machine.
class ExecutionGraph {
 public:
  /// Subtask n of every operator goes to slot n.
  ExecutionGraph(const JobGraph& graph, Attempt attempt, const std::vector<Address>& slots);

  std::span<const ExecutionVertex> vertices() const { return vertices_; }
  /// Null for a task of another attempt, or one that the job does not have.
  const ExecutionVertex* find(const TaskId& task) const;

  /// Returns false, and changes nothing, if the task is unknown or cannot go there from its state.
  bool transition(const TaskId& task, ExecutionState to);
  /// Ignores counters that are older than those it has.
  void set_counters(const TaskId& task, const Counters& counters);

  bool all_are(ExecutionState state) const;
  bool all_have_ended() const { return ended_ == vertices_.size(); }
  /// For each operator, the sum over its subtasks.
  std::vector<Counters> counters() const;

 private:
  ExecutionVertex* find_to_change(const TaskId& task) { return const_cast<ExecutionVertex*>(find(task)); }

  /// In the order of their ids.
  std::vector<ExecutionVertex> vertices_;
  std::map<ExecutionState, std::size_t> count_in_;
  std::size_t ended_ = 0;
};

}  // namespace flow
