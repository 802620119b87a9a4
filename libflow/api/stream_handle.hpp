#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libflow/plan/plan.hpp"

namespace flow {

/// A stream without its type: one or more outputs of a plan's nodes, and how their records are to be routed.
class StreamHandle {
 public:
  /// Adds the node, and stands for its main output.
  StreamHandle(std::shared_ptr<Plan> plan, Node node, PartitionerFactory round_robin);

  /// Adds a node that reads this stream.
  StreamHandle then(Node node, PartitionerFactory round_robin) const;
  /// Another output of the same operator.
  StreamHandle port(std::uint32_t port, PartitionerFactory round_robin) const;
  StreamHandle routed(Routing routing, const PartitionerFactory& make_partitioner,
                      BatchPtr (*make_partials)(BatchLayout) = nullptr) const;
  StreamHandle united_with(const StreamHandle& other) const;

  /// The operator that makes this stream. Throws an `Error` that names `caller` if it is a union.
  VertexId producer(std::string_view caller) const;
  Plan& plan() const { return *plan_; }

 private:
  std::shared_ptr<Plan> plan_;
  std::vector<Connection> connections_;
};

}  // namespace flow
