#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "libflow/time/disorder_histogram.hpp"

namespace flow::advice {

/// Round delays from zero to a year, and `others`, in rising order.
std::vector<Duration> delays_to_try(std::span<const Duration> others = {});

/// Counts records by the least of some delays that would keep each from being late.
class DelayNeeds {
 public:
  /// Keeps a reference to `delays`, which rise from zero.
  explicit DelayNeeds(std::span<const Duration> delays) : delays_(delays), counts_(delays.size() + 1) {}

  void add(Duration need) {
    if (need > Duration(0)) ++counts_[std::ranges::lower_bound(delays_, need) - delays_.begin()];
  }
  DelayNeeds& operator+=(const DelayNeeds& other);

  /// The records for which one of the delays is too short.
  std::uint64_t beyond(Duration delay) const;
  /// The least delay that is too short for no more than `records`, or else `Duration::max()`.
  Duration least_leaving(std::uint64_t records) const;

 private:
  std::span<const Duration> delays_;
  std::vector<std::uint64_t> counts_;
};

/// How far out of order some records are.
struct Disorder {
  explicit Disorder(std::span<const Duration> delays) : behind(delays), late(delays) {}

  Disorder& operator+=(const Disorder& other);

  DisorderHistogram lags{LagBuckets{.per_doubling = 1024}};
  /// To be ahead of the watermark.
  DelayNeeds behind;
  /// To find its window open. Without windows it is empty.
  DelayNeeds late;
  /// The furthest that a split's highest time has moved.
  Duration advance{};
};

}  // namespace flow::advice
