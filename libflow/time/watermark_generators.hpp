#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "libflow/platform/environment.hpp"
#include "libflow/runtime/outputs.hpp"
#include "libflow/types/serialization.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Where a generator sends the watermarks of its split.
class WatermarkOutput {
 public:
  /// `ceiling` is where the subtask's other splits hold time.
  WatermarkOutput(Timestamp& watermark, Timestamp ceiling, Outputs& outputs, std::uint32_t position, const Clock& clock)
      : watermark_(watermark), ceiling_(ceiling), outputs_(outputs), position_(position), clock_(clock) {}

  /// Promises that no more records have this time or an earlier one. A lower value than before is ignored.
  void emit(Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    outputs_.mark_main(position_, std::min(watermark, ceiling_));
  }

  /// The job's wall clock, which is virtual in a test.
  Timestamp now() const { return clock_.now(); }

 private:
  Timestamp& watermark_;
  Timestamp ceiling_;
  Outputs& outputs_;
  std::uint32_t position_;
  const Clock& clock_;
};

/// A generator is copied for each split, and sees that split's records.
template <class Generator, class T>
concept WatermarkGenerator =
    std::copy_constructible<Generator> && requires(Generator generator, const T& value, Timestamp time,
                                                   WatermarkOutput& out) { generator.on_event(value, time, out); };

/// A generator that is also called at the strategy's interval.
template <class Generator>
concept PeriodicGenerator = requires(Generator generator, WatermarkOutput& out) { generator.on_periodic(out); };

/// A generator's described members are its state. The others are settings, which the job gives it again on each run.
template <class Generator>
concept RestorableGenerator = std::is_empty_v<Generator> || (Described<Generator> && Serializable<Generator>);

struct NoWatermarks {
  template <class T>
  static void on_event(const T& /*value*/, Timestamp /*time*/, WatermarkOutput& /*out*/) {}
};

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
BOOST_DESCRIBE_STRUCT(BoundedDisorder, (), (highest))

}  // namespace flow
