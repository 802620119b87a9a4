#pragma once

#include <chrono>
#include <concepts>
#include <functional>
#include <string>
#include <utility>

#include "libflow/time/adaptive_disorder.hpp"
#include "libflow/time/duration_text.hpp"
#include "libflow/time/ingestion_stamper.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// Says what each record's time is, and how far out of order records may come. Each method returns a changed copy.
///
///     flow::event_time(&Order::time).out_of_order(30s).idle_after(1min)
template <class TimeOf, class Generator = BoundedDisorder>
class EventTime {
 public:
  explicit EventTime(TimeOf time_of, Generator generator = {}, WatermarkSettings settings = {})
      : time_of_(std::move(time_of)), generator_(std::move(generator)), settings_(std::move(settings)) {}

  /// A record may come up to `delay` behind the highest time of its split.
  [[nodiscard]] auto out_of_order(Duration delay) const {
    return watermarks(BoundedDisorder{require_at_least(Duration(0), delay, "out_of_order")});
  }

  /// Within a split, times never go back.
  [[nodiscard]] auto in_order() const { return out_of_order(Duration(0)); }

  /// Chooses the delay, within bounds, so that about this share of a split's records is ahead of its watermark.
  [[nodiscard]] auto adaptive(double share, Duration least_delay = Duration(0),
                              Duration most_delay = std::chrono::minutes(1)) const {
    return watermarks(AdaptiveDisorder(share, least_delay, most_delay));
  }

  /// Makes no watermarks, and goes by those that the source's readers emit.
  [[nodiscard]] auto source_watermarks() const { return based_on(WatermarkBasis::source, NoWatermarks()); }

  /// Makes watermarks with a `WatermarkGenerator` of your own.
  template <class Custom>
  [[nodiscard]] EventTime<TimeOf, Custom> watermarks(Custom generator) const {
    return based_on(WatermarkBasis::generator, std::move(generator));
  }

  /// How often such a generator's `on_periodic` is called, and `follow_clock_after` moves on. The default is 200 ms.
  [[nodiscard]] EventTime interval(Duration interval) const {
    return with(&WatermarkSettings::interval, require_at_least(Duration(1), interval, "the watermark interval"));
  }

  /// A split that has had nothing to read for this long stops holding time back.
  [[nodiscard]] EventTime idle_after(Duration timeout) const {
    return with(&WatermarkSettings::idle_after, require_at_least(Duration(1), timeout, "idle_after"));
  }

  /// Once a split has had nothing to read for this long, its watermark moves on by as much time as has passed, and then
  /// keeps pace with the clock. Records that come afterwards may be late.
  [[nodiscard]] EventTime follow_clock_after(Duration timeout) const {
    return with(&WatermarkSettings::follow_clock_after, require_at_least(Duration(1), timeout, "follow_clock_after"));
  }

  /// Pauses a split while its watermark is over `drift` ahead of the lowest in its group, which may span sources.
  [[nodiscard]] EventTime align(Duration drift, std::string group = "default") const {
    return with(&WatermarkSettings::alignment,
                WatermarkSettings::Alignment{require_at_least(Duration(1), drift, "align's drift"), std::move(group)});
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
    static_assert(
        PeriodicGenerator<Generator> || !requires { &Generator::on_periodic; },
        "flow: a watermark generator's on_periodic must take a flow::WatermarkOutput& and nothing else");
    static_assert(RestorableGenerator<Generator>,
                  "flow: a watermark generator with members must say which of them change, so that a checkpoint can "
                  "keep those. Add BOOST_DESCRIBE_STRUCT(Generator, (), (its, serializable, state))");
    return {settings_, [self = *this](const OperatorSetup& setup) -> std::unique_ptr<Stamper> {
              return std::make_unique<TypedStamper<T, TimeOf, Generator>>(setup, self.settings_, self.time_of_,
                                                                          self.generator_);
            }};
  }

 private:
  template <class Field, class Value>
  EventTime with(Field WatermarkSettings::* field, Value value) const {
    EventTime changed = *this;
    changed.settings_.*field = std::move(value);
    return changed;
  }

  template <class Other>
  EventTime<TimeOf, Other> based_on(WatermarkBasis basis, Other generator) const {
    WatermarkSettings settings = settings_;
    settings.basis = basis;
    return EventTime<TimeOf, Other>(time_of_, std::move(generator), std::move(settings));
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

/// Gives each record the clock's time as it is read. The watermark follows the clock, and nothing is late.
class IngestionTime {
 public:
  /// How often the watermark moves while no records come. The default is 200 ms.
  [[nodiscard]] IngestionTime interval(Duration interval) const {
    IngestionTime changed = *this;
    changed.interval_ = require_at_least(Duration(1), interval, "the watermark interval");
    return changed;
  }

  template <class T>
  TimeAssignment assignment_for() const {
    WatermarkSettings settings;
    settings.basis = WatermarkBasis::clock;
    settings.interval = interval_;
    return {settings, [settings](const OperatorSetup& setup) -> std::unique_ptr<Stamper> {
              return std::make_unique<IngestionStamper<T>>(setup, settings);
            }};
  }

 private:
  Duration interval_ = WatermarkSettings().interval;
};

inline IngestionTime ingestion_time() { return {}; }

/// What `event_time(...)` or `ingestion_time()` returns.
template <class Strategy>
concept TimeStrategy = requires(const Strategy& strategy) {
  { strategy.template assignment_for<int>() } -> std::same_as<TimeAssignment>;
};

template <class T, class Strategy>
auto time_assignment(const Strategy& strategy) {
  static_assert(TimeStrategy<Strategy>,
                "flow: timestamps come from flow::event_time(&Record::time) or flow::ingestion_time()");
  return strategy.template assignment_for<T>();
}

}  // namespace flow
