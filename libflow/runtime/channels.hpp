#pragma once

#include <vector>

#include "messages/ids.hpp"
#include "messages/job_graph.hpp"

namespace flow {

/// The channels into a task, and out of it, each in the order of their ids.
std::vector<ChannelId> input_channels(const JobGraph& graph, const TaskId& task);
std::vector<ChannelId> output_channels(const JobGraph& graph, const TaskId& task);

TaskId sender_of(const JobGraph& graph, const ChannelId& channel);
TaskId receiver_of(const JobGraph& graph, const ChannelId& channel);

}  // namespace flow
