#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

namespace flow {

/// How a subtask has spent its time.
class TimeSheet {
 public:
  enum class Activity : std::uint8_t { idle, busy, backpressured };
  using Time = std::chrono::nanoseconds;

  explicit TimeSheet(Time now) : opened_(now), since_(now) {}

  void begin(Activity activity, Time now) {
    spent_[static_cast<std::size_t>(std::exchange(current_, activity))] += now - std::exchange(since_, now);
  }

  Time age(Time now) const { return now - opened_; }
  Time spent(Activity activity, Time now) const {
    return spent_[static_cast<std::size_t>(activity)] + (activity == current_ ? now - since_ : Time());
  }

 private:
  Time opened_;
  Time since_;
  Activity current_ = Activity::idle;
  std::array<Time, 3> spent_{};
};

}  // namespace flow
