#pragma once

#include <cstddef>
#include <vector>

#include "libflow/runtime/task_link.hpp"

namespace flow {

/// The sending end of one channel. It keeps events in order, and holds batches back until there is credit.
class OutputChannel {
 public:
  static constexpr std::size_t max_batches_in_flight = 4;
  /// A single batch may be larger.
  static constexpr std::size_t max_bytes_in_flight = 2 << 20;

  OutputChannel(const ChannelId& id, TaskLink& link) : id_(id), link_(link) {}

  const ChannelId& id() const { return id_; }
  /// Whether something is waiting for credit.
  bool backlogged() const { return !backlog_.empty(); }
  /// Whether it is far ahead, and yet sends so little that its single credit holds nothing back.
  bool runs_away() const { return ahead_ && carries_partials_; }

  /// Sends the batch's content, and leaves it empty.
  void send_content(Batch& batch);
  void send(ChannelEvent event);
  /// Makes sure that the receiver has heard from this channel.
  void open();
  void on_credit(Credit credit);

 private:
  void send_backlog();

  ChannelId id_;
  TaskLink& link_;
  bool open_ = false;
  bool ahead_ = false;
  bool carries_partials_ = false;
  std::vector<ChannelEvent> backlog_;
  /// The size of each batch that has not come back, oldest first.
  std::vector<std::size_t> in_flight_;
  std::vector<BatchPtr> spares_;
};

}  // namespace flow
