#pragma once

#include <deque>
#include <optional>
#include <variant>
#include <vector>

#include "libflow/time/watermark_valve.hpp"
#include "messages/channel_messages.hpp"

namespace flow {

/// Makes one stream of a task's input channels: merges their watermarks, and aligns their openings and barriers.
class InputGate {
 public:
  /// An event that changed nothing but, perhaps, `idle()` or `ended()`.
  struct Nothing {};
  /// `Records` whose marks are now merged watermarks, a merged watermark, or a barrier that all channels have sent.
  using Item = std::variant<Nothing, Records, Timestamp, CheckpointOrder>;

  explicit InputGate(std::vector<ChannelId> channels);

  void restore(Timestamp watermark) { valve_.restore(watermark); }

  /// Ignores an event of another attempt.
  void receive(ChannelEvent event);

  /// Whether `take()` has something.
  bool ready();
  /// Whether that is records or a channel's watermark.
  bool data_is_next();
  Item take();
  /// For records that were taken, and are used up.
  Credit credit_for(Records used);
  /// Whether any records are waiting, even behind a barrier.
  bool has_records() const;
  /// A vertex's edges are numbered in a row, in the order of its node's inputs.
  std::uint32_t connection_of(const ChannelId& channel) const { return channel.edge - channels_.front().edge; }

  /// Every channel has been heard from.
  bool open() const { return open_; }
  Timestamp watermark() const { return valve_.watermark(); }
  bool idle() const { return valve_.idle(); }
  bool ended() const { return valve_.finished(); }

 private:
  struct Arrival {
    std::size_t channel = 0;
    ChannelEvent event;
  };

  /// How far a channel is ahead, in bytes: spans of event time say nothing about memory.
  struct Lead {
    /// The channel's watermark at some point, and what it has sent since.
    Timestamp milestone = Timestamp::min();
    std::size_t bytes = 0;
    bool too_long = false;
  };

  std::deque<Arrival>::iterator next_arrival();
  Item apply(std::size_t channel, Records& records);
  Item apply(std::size_t channel, const Watermark& watermark);
  Item apply(std::size_t channel, const Idle&);
  Item apply(std::size_t channel, const Active&);
  Item apply(std::size_t channel, const CheckpointBarrier& barrier);
  Item apply(std::size_t channel, const EndOfInput&);

  /// Parks what follows on the channel. When it is the last one to block, releases them all and returns true.
  bool block(std::size_t channel);

  std::vector<ChannelId> channels_;
  WatermarkValve valve_;
  // Credit bounds the batches in these two.
  std::deque<Arrival> arrived_;
  std::deque<Arrival> parked_;
  std::vector<Lead> leads_;
  std::vector<bool> blocked_;
  std::size_t blocked_count_ = 0;
  std::uint64_t batches_taken_ = 0;
  bool open_ = false;
};

}  // namespace flow
