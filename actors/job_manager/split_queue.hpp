#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "messages/split_messages.hpp"

namespace flow {

/// The splits of one source that no reader has yet, lowest floor first.
class SplitQueue {
 public:
  SplitQueue(SplitOrder order, std::uint32_t readers) : queues_(order == SplitOrder::in_turn ? 1 : readers) {}

  void add(std::vector<InputSplit> splits);
  std::optional<InputSplit> take(std::uint32_t reader);
  /// The lowest floor among the splits that this reader may still get.
  std::optional<Timestamp> pending_floor(std::uint32_t reader) const;
  /// Whether all readers take from one queue, so that each one's take moves the others' pending floor.
  bool shared() const { return queues_.size() == 1; }

 private:
  std::vector<std::deque<InputSplit>> queues_;
  std::size_t dealt_ = 0;
};

}  // namespace flow
