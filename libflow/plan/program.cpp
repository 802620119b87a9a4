#include "libflow/plan/program.hpp"

#include "libflow/plan/scaling.hpp"

namespace flow {

void Program::set_parallelism(std::uint32_t parallelism) {
  options.parallelism = parallelism;
  graph = at_parallelism(std::move(graph), parallelism);
  edges.clear();
  for (const Node& node : nodes) {
    for (Connection connection : node.inputs) {
      const JobEdge& edge = graph.edges[edges.size()];
      const bool combines = connection.routing == Routing::combined && graph[edge.from].parallelism > 1;
      if (edge.distribution == Distribution::pointwise || (graph[edge.to].parallelism == 1 && !combines))
        connection.make_partitioner = nullptr;
      edges.push_back(std::move(connection));
    }
  }
}

Outputs Program::make_outputs(VertexId vertex) const {
  const std::vector<Port>& declared = nodes[index_of(vertex)].ports;
  std::vector<Outputs::Port> ports;
  for (std::size_t index = 0; index < declared.size(); ++index) {
    const TimeUse use = port_time_use[index_of(vertex)][index];
    ports.push_back({.batch = declared[index].make_batch({options.batch_size, use == TimeUse::every_mark}),
                     .timed = use >= TimeUse::latest_mark,
                     .tag = declared[index].tag.get()});
  }
  return Outputs(std::move(ports));
}

WireTypes Program::wire_types(std::uint32_t edge) const {
  const Connection& connection = edges.at(edge);
  return {nodes[index_of(connection.from)].ports[connection.port].make_batch, connection.make_partials};
}

}  // namespace flow
