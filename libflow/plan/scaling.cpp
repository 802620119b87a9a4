#include "libflow/plan/scaling.hpp"

#include <algorithm>

namespace flow {

JobGraph at_parallelism(JobGraph graph, std::uint32_t parallelism) {
  graph.parallelism = parallelism;
  for (std::size_t index = 0; index < graph.vertices.size(); ++index) {
    if (!graph.vertices[index].scales) continue;
    // An operator stays on its input's channels unless told otherwise, so records keep their order until a shuffle.
    std::optional<std::uint32_t> common;
    bool follows_input = true;
    for (const JobEdge& edge : graph.edges) {
      if (index_of(edge.to) != index) continue;
      const std::uint32_t senders = graph[edge.from].parallelism;
      follows_input &= edge.forward && common.value_or(senders) == senders;
      common = senders;
    }
    graph.vertices[index].parallelism = follows_input ? common.value_or(parallelism) : parallelism;
  }
  for (JobEdge& edge : graph.edges) {
    const bool pointwise = edge.forward && graph[edge.from].parallelism == graph[edge.to].parallelism;
    edge.distribution = pointwise ? Distribution::pointwise : Distribution::all_to_all;
  }
  return graph;
}

std::uint32_t slots_needed(const JobGraph& graph) {
  std::uint32_t slots = 0;
  for (const JobVertex& vertex : graph.vertices) slots = std::max(slots, vertex.parallelism);
  return slots;
}

}  // namespace flow
