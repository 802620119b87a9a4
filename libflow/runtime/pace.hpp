#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace flow {

/// How many records an operator may take in one call: whole batches if it is quick, and few if its code is slow, so
/// that its subtask still answers and its output still flows.
class Pace {
 public:
  std::uint32_t records() const { return records_; }

  void observe(std::uint64_t records_done, std::chrono::nanoseconds took) {
    if (took > slow_call) {
      records_ = std::max(records_ / 2, 1U);
    } else if (records_done >= records_) {
      records_ = std::min(records_ * 2, most_records);
    }
  }

 private:
  static constexpr std::chrono::milliseconds slow_call{20};
  static constexpr std::uint32_t most_records = 1 << 14;

  std::uint32_t records_ = 1;
};

}  // namespace flow
