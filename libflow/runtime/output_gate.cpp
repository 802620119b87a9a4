#include "libflow/runtime/output_gate.hpp"

#include <algorithm>

#include "libflow/runtime/channels.hpp"

namespace flow {

OutputGate::OutputGate(const Program& program, const TaskId& task, TaskLink& link)
    : outputs_(program.make_outputs(task.vertex)) {
  for (const ChannelId& id : output_channels(program.graph, task)) channels_.emplace_back(id, link);

  for (auto first = channels_.begin(); first != channels_.end();) {
    const std::uint32_t index = first->id().edge;
    const auto last = std::find_if(first, channels_.end(), [&](auto& channel) { return channel.id().edge != index; });
    Edge& edge = edges_.emplace_back();
    edge.port = program.graph.edges[index].port;
    edge.receiver = program.graph.edges[index].to;
    edge.channels = {first, last};
    edge.scratch = outputs_[edge.port].make_empty();
    if (const auto& make_partitioner = program.edges[index].make_partitioner) {
      edge.partitioner = make_partitioner(task.subtask, program.options);
      while (edge.filling.size() < edge.channels.size()) edge.filling.push_back(edge.scratch->make_empty());
    }
    first = last;
  }
}

bool OutputGate::backlogged() const { return std::ranges::any_of(channels_, &OutputChannel::backlogged); }

bool OutputGate::runs_away() const { return std::ranges::any_of(channels_, &OutputChannel::runs_away); }

std::vector<KeyShare> OutputGate::top_keys() {
  std::vector<KeyShare> shares;
  for (Edge& edge : edges_) {
    if (edge.channels.size() == 1) continue;
    if (auto share = edge.keys.read(edge.receiver)) shares.push_back(*std::move(share));
  }
  return shares;
}

void OutputGate::ship() {
  for (std::uint32_t port = 0; port < outputs_.size(); ++port) {
    if (outputs_[port].full()) route(port);
  }
}

void OutputGate::flush() {
  send_all(false);
  for (OutputChannel& channel : channels_) channel.open();
}

void OutputGate::on_credit(Credit credit) {
  const auto channel = std::ranges::lower_bound(channels_, credit.channel, {}, &OutputChannel::id);
  if (channel != channels_.end() && channel->id() == credit.channel) channel->on_credit(std::move(credit));
}

void OutputGate::assume_watermark(Timestamp watermark) {
  for (const Edge& edge : edges_) {
    if (edge.partitioner) edge.partitioner->assume_watermark(watermark);
  }
}

void OutputGate::send_all(bool release) {
  for (std::uint32_t port = 0; port < outputs_.size(); ++port) {
    if (!outputs_[port].empty()) route(port);
  }
  for (Edge& edge : edges_) {
    if (release && edge.partitioner) edge.partitioner->release(edge.filling);
    for (std::size_t index = 0; index < edge.filling.size(); ++index) {
      edge.channels[index].send_content(*edge.filling[index]);
    }
  }
}

void OutputGate::route(std::uint32_t port) {
  Batch& batch = outputs_[port];
  if (port == 0) records_out_ += batch.size();
  auto readers = std::ranges::count(edges_, port, &Edge::port);
  for (Edge& edge : edges_) {
    if (edge.port == port) route(edge, batch, --readers == 0);
  }
  batch.clear();
}

void OutputGate::route(Edge& edge, Batch& batch, bool last_reader) {
  const auto original_if = [&](bool last_use) -> Batch& {
    if (last_use) return batch;
    edge.scratch->copy_from(batch);
    return *edge.scratch;
  };

  if (!edge.partitioner) {
    for (OutputChannel& channel : edge.channels) {
      channel.send_content(original_if(last_reader && &channel == &edge.channels.back()));
    }
    return;
  }
  try {
    edge.keys.offer(batch, *edge.partitioner);
    edge.partitioner->scatter(original_if(last_reader), edge.filling);
  } catch (const RecordError& error) {
    throw RecordError(error.what(), {error.blame().origin, edge.receiver, error.blame().fault});
  }
  for (std::size_t index = 0; index < edge.filling.size(); ++index) {
    Batch& filling = *edge.filling[index];
    if (filling.full() || filling.has_partials()) edge.channels[index].send_content(filling);
  }
}

}  // namespace flow
