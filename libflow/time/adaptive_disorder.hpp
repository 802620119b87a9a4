#pragma once

#include <cstdint>
#include <optional>

#include "libflow/time/lag_histogram.hpp"
#include "libflow/time/watermark_generators.hpp"

namespace flow {

/// Trails the highest time by the delay that would have kept a share of the recent records on time. It sees nothing but
/// their times, so a split has the same watermarks on every run.
class AdaptiveDisorder {
 public:
  /// Throws an `Error` unless the share is between 0 and 1, and the bounds are in order.
  AdaptiveDisorder(double share, Duration least_delay, Duration most_delay);

  template <class T>
  void on_event(const T& /*value*/, Timestamp time, WatermarkOutput& out) {
    out.emit(watermark_after(time));
  }

  /// Learns from one record. When the delay has grown, the result is lower than the last.
  Timestamp watermark_after(Timestamp time);

  std::optional<Timestamp> first;
  Timestamp highest = Timestamp::min();
  LagHistogram lags;
  std::uint64_t records_since_decay = 0;
  /// Starts at the most delay, and falls with each record.
  Duration opening_delay;

 private:
  Duration opening_caution(Timestamp time);

  double share_;
  Duration least_delay_;
  Duration most_delay_;
  /// In records.
  std::uint64_t half_life_;
};
BOOST_DESCRIBE_STRUCT(AdaptiveDisorder, (), (first, highest, lags, records_since_decay, opening_delay))

}  // namespace flow
