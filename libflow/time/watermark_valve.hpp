#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "messages/timestamp.hpp"

namespace flow {

/// Merges the watermarks of several channels into one: the minimum over those that are active and not behind.
/// Each call returns the merged watermark if it rose.
class WatermarkValve {
 public:
  explicit WatermarkValve(std::size_t channels);

  /// Before anything else: starts every channel here.
  void restore(Timestamp watermark);

  std::optional<Timestamp> advance(std::size_t channel, Timestamp watermark);
  std::optional<Timestamp> set_idle(std::size_t channel);
  void set_active(std::size_t channel);
  /// The channel counts no more. Its end says nothing about the others' time, even if they are idle.
  std::optional<Timestamp> finish(std::size_t channel);

  Timestamp watermark() const { return merged_; }
  Timestamp watermark_of(std::size_t channel) const { return channels_[channel].watermark; }
  /// No channel is active.
  bool idle() const { return active_ == 0; }
  bool finished() const { return unfinished_ == 0; }

 private:
  enum class Status : std::uint8_t {
    aligned,
    /// Active again, but behind the merged watermark, which never goes back for it.
    catching_up,
    idle,
    finished,
  };

  struct Channel {
    Timestamp watermark = Timestamp::min();
    Status status = Status::aligned;
  };

  std::optional<Timestamp> offer_lowest_aligned();
  std::optional<Timestamp> offer_highest_unfinished();
  std::optional<Timestamp> offer(Timestamp watermark);

  std::vector<Channel> channels_;
  std::size_t active_;
  std::size_t unfinished_;
  /// The channel that last held time back. While it still does, the others need no look.
  std::size_t laggard_ = 0;
  Timestamp merged_ = Timestamp::min();
};

}  // namespace flow
