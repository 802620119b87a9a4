#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "messages/job_details.hpp"

namespace flow {

/// Makes rates of one subtask's last few reports.
class RateWindow {
 public:
  void add(const TaskMetrics& metrics);

  Rates overall() const { return between(readings_.front(), readings_.back()); }
  /// Over about the last `metrics_interval`.
  Rates latest() const;

 private:
  struct Reading {
    std::chrono::nanoseconds age{};
    std::chrono::nanoseconds busy{};
    std::chrono::nanoseconds backpressured{};
    std::uint64_t in = 0;
    std::uint64_t out = 0;
    std::uint64_t late = 0;
  };

  static Rates between(const Reading& from, const Reading& to);

  /// Oldest first, and never empty.
  std::vector<Reading> readings_ = {{}};
};

}  // namespace flow
