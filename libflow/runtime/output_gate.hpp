#pragma once

#include <memory>
#include <span>
#include <vector>

#include "libflow/metrics/key_sample.hpp"
#include "libflow/plan/program.hpp"
#include "libflow/runtime/output_channel.hpp"
#include "libflow/runtime/outputs.hpp"

namespace flow {

/// Carries what an operator has written to the channels that it is meant for.
class OutputGate {
 public:
  OutputGate(const Program& program, const TaskId& task, TaskLink& link);

  Outputs& outputs() { return outputs_; }
  /// Records on the main port so far.
  std::uint64_t records_out() const { return records_out_; }
  /// While this holds, the operator must not be given more work.
  bool backlogged() const;
  bool runs_away() const;
  /// For each edge that shares out keys among several subtasks.
  std::vector<KeyShare> top_keys();

  /// Sends the batches that are full.
  void ship();
  /// Sends everything, and opens the channels that have had nothing.
  void flush();
  /// Sends everything, even what partitioners would rather hold back.
  void release() { send_all(true); }
  void on_credit(Credit credit);
  /// The receivers may have got this far without this task.
  void assume_watermark(Timestamp watermark);

  /// Sends a control event on every channel, after all records so far.
  template <class Event, class... Fields>
  void broadcast(const Fields&... fields) {
    send_all(true);
    announce<Event>(fields...);
  }

  /// The same, but ahead of the records that have not left yet.
  template <class Event, class... Fields>
  void announce(const Fields&... fields) {
    for (OutputChannel& channel : channels_) channel.send(Event{channel.id(), fields...});
  }

 private:
  struct Edge {
    std::uint32_t port = 0;
    VertexId receiver{};
    std::span<OutputChannel> channels;
    /// Null where every channel gets every record.
    std::unique_ptr<Partitioner> partitioner;
    /// With a partitioner, the batch that is filling up for each channel.
    std::vector<BatchPtr> filling;
    /// For a copy, where the original has other readers.
    BatchPtr scratch;
    KeySample keys;
  };

  /// What partitioners hold back goes too if `release` is set.
  void send_all(bool release);
  void route(std::uint32_t port);
  static void route(Edge& edge, Batch& batch, bool last_reader);

  Outputs outputs_;
  std::vector<OutputChannel> channels_;
  std::vector<Edge> edges_;
  std::uint64_t records_out_ = 0;
};

}  // namespace flow
