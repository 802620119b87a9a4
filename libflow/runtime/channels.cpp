#include "libflow/runtime/channels.hpp"

#include <utility>

namespace flow {
namespace {

/// The range of subtasks of `vertex`, at the other end of the edge, that `task` is connected to.
std::pair<std::uint32_t, std::uint32_t> peers(const JobGraph& graph, const JobEdge& edge, const TaskId& task,
                                              VertexId vertex) {
  return edge.distribution == Distribution::pointwise ? std::pair(task.subtask, task.subtask + 1)
                                                      : std::pair(0U, graph[vertex].parallelism);
}

}  // namespace

std::vector<ChannelId> input_channels(const JobGraph& graph, const TaskId& task) {
  std::vector<ChannelId> channels;
  for (std::uint32_t index = 0; index < graph.edges.size(); ++index) {
    const JobEdge& edge = graph.edges[index];
    if (edge.to != task.vertex) continue;
    for (auto [sender, end] = peers(graph, edge, task, edge.from); sender < end; ++sender) {
      channels.push_back({task.attempt, index, sender, task.subtask});
    }
  }
  return channels;
}

std::vector<ChannelId> output_channels(const JobGraph& graph, const TaskId& task) {
  std::vector<ChannelId> channels;
  for (std::uint32_t index = 0; index < graph.edges.size(); ++index) {
    const JobEdge& edge = graph.edges[index];
    if (edge.from != task.vertex) continue;
    for (auto [receiver, end] = peers(graph, edge, task, edge.to); receiver < end; ++receiver) {
      channels.push_back({task.attempt, index, task.subtask, receiver});
    }
  }
  return channels;
}

TaskId sender_of(const JobGraph& graph, const ChannelId& channel) {
  return {channel.attempt, graph.edges.at(channel.edge).from, channel.sender};
}

TaskId receiver_of(const JobGraph& graph, const ChannelId& channel) {
  return {channel.attempt, graph.edges.at(channel.edge).to, channel.receiver};
}

}  // namespace flow
