#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libflow/runtime/partitioner.hpp"
#include "messages/metrics_messages.hpp"

namespace flow {

/// A few of the keys that have lately passed along one edge, to find a hot one by.
class KeySample {
 public:
  /// Takes a few from the batch, unless it has had enough since the last `read`.
  void offer(Batch& batch, Partitioner& partitioner) {
    if (allowance_ > 0) take(batch, partitioner);
  }

  /// Empty if there are no keys.
  std::optional<KeyShare> read(VertexId receiver);

 private:
  static constexpr std::uint32_t keys_between_reads = 128;

  struct Key {
    std::uint64_t hash = 0;
    /// Cut short if it is long.
    std::string text;
  };

  void take(Batch& batch, Partitioner& partitioner);

  /// A ring.
  std::vector<Key> keys_;
  std::uint64_t taken_ = 0;
  /// None before the first read, so that a short job pays nothing.
  std::uint32_t allowance_ = 0;
};

}  // namespace flow
