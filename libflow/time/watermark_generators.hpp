#pragma once

#include <algorithm>
#include <cstdint>

#include "libflow/runtime/outputs.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Where a generator sends the watermarks of its split.
class WatermarkOutput {
 public:
  /// `ceiling` is where the subtask's other splits hold time.
  WatermarkOutput(Timestamp& watermark, Timestamp ceiling, Outputs& outputs, std::uint32_t position)
      : watermark_(watermark), ceiling_(ceiling), outputs_(outputs), position_(position) {}

  /// Promises that no more records have this time or an earlier one. A lower value than before is ignored.
  void emit(Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    outputs_.mark_main(position_, std::min(watermark, ceiling_));
  }

 private:
  Timestamp& watermark_;
  Timestamp ceiling_;
  Outputs& outputs_;
  std::uint32_t position_;
};

/// A generator is copied for each split, and sees that split's records. It may also have
/// `on_periodic(WatermarkOutput&)`, which is called at the strategy's interval.
template <class Generator, class T>
concept WatermarkGenerator =
    std::copy_constructible<Generator> && requires(Generator generator, const T& value, Timestamp time,
                                                   WatermarkOutput& out) { generator.on_event(value, time, out); };

/// After every record, trails the highest time by the delay and 1 ms.
struct BoundedDisorder {
  Duration delay{};

  template <class T>
  void on_event(const T& /*value*/, Timestamp time, WatermarkOutput& out) {
    if (time <= highest) [[likely]]
      return;
    highest = time;
    out.emit(time - delay - Duration(1));
  }

  Timestamp highest = Timestamp::min();
};

}  // namespace flow
