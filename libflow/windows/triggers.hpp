#pragma once

// A trigger says when a window fires. Each key's window has its own copy, whose described members are its state:
//
//   TriggerAction on_record(const Record&, Timestamp, TriggerContext&)
//   TriggerAction on_timer(Timer, TriggerContext&)    optional: for its own timers, and the window's end
//   void merge(const Trigger& part, TriggerContext&)  for sessions: a fresh copy takes over from each part

#include <algorithm>
#include <cstdint>
#include <optional>

#include <boost/describe/class.hpp>

#include "libflow/error.hpp"
#include "libflow/state/timers.hpp"
#include "libflow/time/duration_text.hpp"
#include "libflow/windows/window.hpp"

namespace flow {

enum class TriggerAction : std::uint8_t {
  wait,
  /// Emits the window's result.
  fire,
  /// Empties the window.
  purge,
  fire_and_purge,
};

class TriggerContext : public TimerControl {
 public:
  TriggerContext(const TimerControl& timers, Window window, TimeDomain domain, bool complete)
      : TimerControl(timers), window_(window), domain_(domain), complete_(complete) {}

  const Window& window() const { return window_; }
  /// The window's clock.
  TimeDomain domain() const { return domain_; }
  /// Whether the window's clock has passed its end.
  bool complete() const { return complete_; }
  /// Whether this is the timer that every window has, for its end.
  bool is_end(Timer timer) const { return timer == Timer{window_.last(), domain_}; }

 private:
  Window window_;
  TimeDomain domain_;
  bool complete_;
};

template <class Trigger, class T>
concept TriggerOf =
    std::copyable<Trigger> && requires(Trigger trigger, const T& value, Timestamp time, TriggerContext& context) {
      { trigger.on_record(value, time, context) } -> std::same_as<TriggerAction>;
    };

template <class Trigger>
concept TakesTimers =
    requires(Trigger trigger, Timer timer, TriggerContext& context) { trigger.on_timer(timer, context); };

template <class Trigger>
concept Merges =
    requires(Trigger trigger, const Trigger& part, TriggerContext& context) { trigger.merge(part, context); };

/// An `on_timer` that cannot be called would otherwise pass for none.
template <class Trigger>
constexpr void check_on_timer() {
  static_assert(
      TakesTimers<Trigger> || !requires { &Trigger::on_timer; },
      "flow: a trigger's on_timer must take (flow::Timer, flow::TriggerContext&)");
}

constexpr TriggerAction fire_if(bool condition) { return condition ? TriggerAction::fire : TriggerAction::wait; }

/// The default: fires at the window's end, and again for each record after that.
struct EndTrigger {
  static TriggerAction on_record(const auto&, Timestamp, TriggerContext& context) {
    return fire_if(context.complete());
  }
  static TriggerAction on_timer(Timer timer, TriggerContext& context) { return fire_if(context.is_end(timer)); }
  static void merge(const EndTrigger&, TriggerContext&) {}
};

struct CountTrigger {
  std::uint64_t every = 1;
  std::uint64_t seen = 0;

  TriggerAction on_record(const auto&, Timestamp, TriggerContext&) {
    if (++seen < every) return TriggerAction::wait;
    seen = 0;
    return TriggerAction::fire;
  }

  void merge(const CountTrigger& part, TriggerContext&) { seen += part.seen; }
};
BOOST_DESCRIBE_STRUCT(CountTrigger, (), (seen))

template <TimeDomain Domain>
struct ContinuousTrigger {
  Duration interval{};
  std::optional<Timestamp> next = {};

  TriggerAction on_record(const auto&, Timestamp time, TriggerContext& context) {
    if (context.complete()) return TriggerAction::fire;
    if (!in_event_time(context)) time = context.now();
    if (!next) schedule(time - Duration(time.millis()) % interval + interval, context);
    return TriggerAction::wait;
  }

  TriggerAction on_timer(Timer timer, TriggerContext& context) {
    if (context.is_end(timer)) return TriggerAction::fire;
    // Once the input has ended, a window without an end has only its last firing left.
    if (context.window().end == Timestamp::max() && context.watermark() == Timestamp::max()) return TriggerAction::wait;
    if (in_event_time(context)) {
      schedule(timer.time + interval, context);
    } else if (context.complete() || timer.time > context.now()) {
      // The end of the input fires timers before their time, and then the window itself.
      return TriggerAction::wait;
    } else {
      // A stalled job does not make up for the firings that it missed.
      schedule(context.now() - Duration(context.now().millis()) % interval + interval, context);
    }
    return TriggerAction::fire;
  }

  void merge(const ContinuousTrigger& part, TriggerContext& context) {
    if (!part.next || (next && *next <= *part.next)) return;
    if (next) in_event_time(context) ? context.delete_timer(*next) : context.delete_processing_timer(*next);
    schedule(*part.next, context);
  }

  /// A processing-time window's bounds mean nothing in event time.
  static bool in_event_time(const TriggerContext& context) {
    return Domain == TimeDomain::event && context.domain() == TimeDomain::event;
  }

  void schedule(Timestamp time, TriggerContext& context) {
    next = in_event_time(context) ? std::min(time, context.window().last()) : time;
    in_event_time(context) ? context.set_timer(*next) : context.set_processing_timer(*next);
  }

  BOOST_DESCRIBE_CLASS(ContinuousTrigger, (), (next), (), ())
};

template <class Inner>
struct PurgingTrigger {
  Inner inner;

  TriggerAction on_record(const auto& value, Timestamp time, TriggerContext& context) {
    return purging(inner.on_record(value, time, context));
  }

  TriggerAction on_timer(Timer timer, TriggerContext& context)
    requires TakesTimers<Inner>
  {
    return purging(inner.on_timer(timer, context));
  }

  void merge(const PurgingTrigger& part, TriggerContext& context)
    requires Merges<Inner>
  {
    inner.merge(part.inner, context);
  }

  static TriggerAction purging(TriggerAction action) {
    return action == TriggerAction::fire ? TriggerAction::fire_and_purge : action;
  }

  BOOST_DESCRIBE_CLASS(PurgingTrigger, (), (inner), (), ())
};

/// The trigger of every window that is given no other.
inline EndTrigger at_end() { return {}; }

/// Fires after every `records` records, and not at the window's end.
inline CountTrigger every_count(std::uint64_t records) {
  if (records == 0) throw Error("a count of records must be at least 1");
  return {records};
}

/// Fires as `at_end()` does, and before that at each multiple of `interval` on the window's clock.
inline ContinuousTrigger<TimeDomain::event> every(Duration interval) {
  return {require_at_least(Duration(1), interval, "a trigger's interval")};
}

/// The same by the wall clock, whatever the window.
inline ContinuousTrigger<TimeDomain::processing> every_processing(Duration interval) {
  return {every(interval).interval};
}

/// Empties the window each time that `trigger` fires it.
template <class Trigger>
PurgingTrigger<Trigger> purging(Trigger trigger) {
  check_on_timer<Trigger>();
  return {std::move(trigger)};
}

}  // namespace flow
