#include "libflow/api/stream_handle.hpp"

#include <fmt/core.h>

namespace flow {

StreamHandle::StreamHandle(std::shared_ptr<Plan> plan, Node node, PartitionerFactory round_robin)
    : plan_(std::move(plan)),
      connections_{{.from = plan_->add(std::move(node)), .make_partitioner = std::move(round_robin)}} {}

StreamHandle StreamHandle::then(Node node, PartitionerFactory round_robin) const {
  node.inputs = connections_;
  return {plan_, std::move(node), std::move(round_robin)};
}

StreamHandle StreamHandle::port(std::uint32_t port, PartitionerFactory round_robin) const {
  StreamHandle other = *this;
  other.connections_ = {{.from = producer("a side output"), .port = port, .make_partitioner = std::move(round_robin)}};
  return other;
}

StreamHandle StreamHandle::routed(Routing routing, const PartitionerFactory& make_partitioner,
                                  BatchPtr (*make_partials)(BatchLayout)) const {
  StreamHandle routed = *this;
  for (Connection& connection : routed.connections_) {
    connection.routing = routing;
    connection.make_partitioner = make_partitioner;
    connection.make_partials = make_partials;
  }
  return routed;
}

StreamHandle StreamHandle::united_with(const StreamHandle& other) const {
  if (plan_ != other.plan_) throw Error("streams of two different jobs cannot be combined");
  StreamHandle united = *this;
  united.connections_.insert(united.connections_.end(), other.connections_.begin(), other.connections_.end());
  return united;
}

VertexId StreamHandle::producer(std::string_view caller) const {
  if (connections_.size() != 1) {
    throw Error(
        fmt::format("{} belongs to one operator, and a union is several\n  Move it before union_with.", caller));
  }
  return connections_.front().from;
}

}  // namespace flow
