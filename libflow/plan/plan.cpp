#include "libflow/plan/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flow {

std::uint32_t checked_parallelism(std::uint32_t parallelism) {
  if (parallelism < 1 || parallelism > max_parallelism) {
    throw Error(fmt::format("the parallelism must be from 1 to {}, not {}", max_parallelism, parallelism));
  }
  return parallelism;
}

VertexId Plan::add(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<VertexId>(nodes_.size() - 1);
}

void Plan::set_name(VertexId vertex, std::string name) {
  if (name.empty()) throw Error("an operator's name cannot be empty");
  Node& node = nodes_.at(index_of(vertex));
  node.name.reset();
  if (std::ranges::contains(nodes_, name, &Node::name)) {
    throw Error(fmt::format("two operators are named \"{}\"\n  Give each a name of its own.", name));
  }
  node.name = std::move(name);
}

void Plan::set_parallelism(VertexId vertex, std::uint32_t parallelism) {
  Node& node = nodes_.at(index_of(vertex));
  if (node.single && parallelism != 1) {
    throw Error(fmt::format("\"{}\" takes all its records in one subtask, so its parallelism cannot be {}",
                            node.name.value_or(node.kind), parallelism));
  }
  node.parallelism = checked_parallelism(parallelism);
}

std::uint32_t Plan::side_port(VertexId vertex, Port port) {
  std::vector<Port>& ports = nodes_.at(index_of(vertex)).ports;
  const auto index = static_cast<std::uint32_t>(std::ranges::find(ports, port.tag, &Port::tag) - ports.begin());
  if (index == ports.size()) ports.push_back(std::move(port));
  return index;
}

}  // namespace flow
