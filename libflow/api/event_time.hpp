#pragma once

#include <functional>
#include <utility>

#include "libflow/time/duration_text.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// Says what each record's time is, and how far out of order records may come. Each method returns a changed copy.
///
///     flow::event_time(&Order::time).out_of_order(30s).idle_after(1min)
template <class TimeOf, class Generator = BoundedDisorder>
class EventTime {
 public:
  explicit EventTime(TimeOf time_of, Generator generator = {}, WatermarkSettings settings = {})
      : time_of_(std::move(time_of)), generator_(std::move(generator)), settings_(settings) {}

  /// A record may come up to `delay` behind the highest time of its split.
  [[nodiscard]] auto out_of_order(Duration delay) const {
    return watermarks(BoundedDisorder{require_at_least(Duration(0), delay, "out_of_order")});
  }

  /// Within a split, times never go back.
  [[nodiscard]] auto in_order() const { return out_of_order(Duration(0)); }

  /// Makes watermarks with a `WatermarkGenerator` of your own.
  template <class Custom>
  [[nodiscard]] EventTime<TimeOf, Custom> watermarks(Custom generator) const {
    WatermarkSettings settings = settings_;
    settings.declared = true;
    return EventTime<TimeOf, Custom>(time_of_, std::move(generator), settings);
  }

  /// How often such a generator's `on_periodic` is called. The default is 200 ms.
  [[nodiscard]] EventTime interval(Duration interval) const {
    return with(&WatermarkSettings::interval, require_at_least(Duration(1), interval, "the watermark interval"));
  }

  /// A split that has had nothing to read for this long stops holding time back.
  [[nodiscard]] EventTime idle_after(Duration timeout) const {
    return with(&WatermarkSettings::idle_after, require_at_least(Duration(1), timeout, "idle_after"));
  }

  /// A time further than this ahead of the machine's clock does not move the watermark. The default is 5 minutes.
  [[nodiscard]] EventTime future_tolerance(Duration tolerance) const {
    return with(&WatermarkSettings::future_tolerance, require_at_least(Duration(0), tolerance, "future_tolerance"));
  }

  /// A time further than this ahead of all before it moves the watermark only when three in a row agree.
  [[nodiscard]] EventTime max_jump(Duration limit) const {
    return with(&WatermarkSettings::max_jump, require_at_least(Duration(1), limit, "max_jump"));
  }

  template <class T>
  TimeAssignment assignment_for() const {
    static_assert(
        requires(const T& value) { Timestamp(std::invoke(time_of_, value)); },
        "flow: event_time needs a member or function of the record that gives a flow::Timestamp. "
        "Convert a number with flow::Timestamp::from_millis or from_seconds");
    static_assert(WatermarkGenerator<Generator, T>,
                  "flow: a watermark generator needs on_event(const Record&, flow::Timestamp, flow::WatermarkOutput&)");
    return {settings_, [self = *this](const OperatorSetup& setup) -> std::unique_ptr<Stamper> {
              return std::make_unique<TypedStamper<T, TimeOf, Generator>>(setup, self.settings_, self.time_of_,
                                                                          self.generator_);
            }};
  }

 private:
  template <class Field>
  EventTime with(Field WatermarkSettings::* field, Duration value) const {
    EventTime changed = *this;
    changed.settings_.*field = value;
    return changed;
  }

  TimeOf time_of_;
  Generator generator_;
  WatermarkSettings settings_;
};

/// `time_of` is a member pointer or a function of the record. With no disorder declared, the input must be finite:
/// windows then wait for its end, and nothing is late.
template <class TimeOf>
EventTime<TimeOf> event_time(TimeOf time_of) {
  return EventTime<TimeOf>(std::move(time_of));
}

}  // namespace flow
