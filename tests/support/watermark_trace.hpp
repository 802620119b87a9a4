#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "libflow/time/adaptive_disorder.hpp"

namespace flow::test {

/// What each of a split's records met under adaptive watermarks.
class WatermarkTrace {
 public:
  WatermarkTrace(AdaptiveDisorder generator, std::span<const Timestamp> times) {
    Timestamp highest = Timestamp::min();
    Timestamp watermark = Timestamp::min();
    for (const Timestamp time : times) {
      highest = std::max(highest, time);
      lags_.push_back(static_cast<double>((highest - time).count()));
      behind_.push_back(time <= watermark ? 1 : 0);
      watermark = std::max(watermark, generator.watermark_after(time));
      delays_.push_back(static_cast<double>((highest - watermark).count() - 1));
    }
  }

  // Each is over the records from `first` up to `end`. Spans of time are in milliseconds.
  double share_behind(std::size_t first, std::size_t end) const { return mean(part(behind_, first, end)); }
  double mean_delay(std::size_t first, std::size_t end) const { return mean(part(delays_, first, end)); }

  double lag_quantile(double share, std::size_t first, std::size_t end) const {
    std::vector<double> lags = part(lags_, first, end);
    std::ranges::sort(lags);
    return lags[static_cast<std::size_t>(share * static_cast<double>(lags.size() - 1))];
  }

 private:
  static std::vector<double> part(std::span<const double> values, std::size_t first, std::size_t end) {
    values = values.subspan(first, end - first);
    return {values.begin(), values.end()};
  }

  static double mean(const std::vector<double>& values) {
    double sum = 0;
    for (const double value : values) sum += value;
    return sum / static_cast<double>(values.size());
  }

  std::vector<double> lags_;
  std::vector<double> behind_;
  std::vector<double> delays_;
};

}  // namespace flow::test
