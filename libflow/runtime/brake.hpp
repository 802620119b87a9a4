#pragma once

#include <chrono>

namespace flow {

/// Slows a subtask that outruns its peers in event time by resting for a quarter of the time. That is enough to keep
/// equally loaded subtasks together, and costs little where the lead lies in the input and will never close.
class Brake {
 public:
  /// The subtask has worked that long, until `now`, while it was ahead.
  void note_work(std::chrono::nanoseconds took, std::chrono::nanoseconds now) {
    worked_ += took;
    if (worked_ < 3 * rest) return;
    worked_ = {};
    rests_until_ = now + rest;
  }

  bool holds(std::chrono::nanoseconds now) const { return now < rests_until_; }

  static constexpr std::chrono::milliseconds rest{1};

 private:
  std::chrono::nanoseconds worked_{};
  std::chrono::nanoseconds rests_until_ = std::chrono::nanoseconds::min();
};

}  // namespace flow
