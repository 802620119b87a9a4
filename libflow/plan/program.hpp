#pragma once

#include <vector>

#include "libflow/options.hpp"
#include "libflow/plan/plan.hpp"
#include "libflow/runtime/outputs.hpp"
#include "libflow/runtime/wire.hpp"
#include "messages/job_graph.hpp"

namespace flow {

/// A job that is ready to run: its `JobGraph`, and beside each vertex and edge the code for it.
/// It never changes, and all the job's subtasks in a process share it.
struct Program {
  JobGraph graph;
  Options options;
  std::vector<Node> nodes;
  /// The partitioner is empty where an edge needs none.
  std::vector<Connection> edges;
  /// For each vertex and port, the most that any operator downstream observes.
  std::vector<std::vector<TimeUse>> port_time_use;
  /// Whether all its sources end.
  bool finite = true;

  void set_parallelism(std::uint32_t parallelism);
  Outputs make_outputs(VertexId vertex) const;
  WireTypes wire_types(std::uint32_t edge) const;
};

}  // namespace flow
