#pragma once

// An assigner says which windows a record belongs to.

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "libflow/time/duration_text.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow {

/// Which clock places records in windows, and ends those.
enum class WindowClock : std::uint8_t { event_time, processing_time, none };

struct GridWindows {
  static constexpr WindowClock clock = WindowClock::event_time;
  static constexpr bool merges = false;

  std::shared_ptr<const WindowGrid> grid;

  void localize(const TimeZone& zone) { grid = in_zone(grid, zone); }
  std::string describe() const { return grid->describe(); }

  void for_each_window(const auto& /*value*/, Timestamp time, auto visit) const {
    const WindowGrid::Placement place = grid->place(time);
    if (place.in_gap) return;
    for (Window window = place.first; window != place.last; window = grid->after(window)) visit(window);
    visit(place.last);
  }
};

template <class GapOf>
struct Sessions {
  static constexpr WindowClock clock = WindowClock::event_time;
  static constexpr bool merges = true;

  GapOf gap_of;

  static void localize(const TimeZone&) {}
  static std::string describe() { return "sessions"; }

  void for_each_window(const auto& value, Timestamp time, auto visit) const {
    static_assert(
        requires { std::chrono::ceil<Duration>(std::invoke(gap_of, value)); },
        "flow: sessions needs a gap such as 30s, or a member or function of the record that gives a duration");
    const auto gap = std::chrono::ceil<Duration>(std::invoke(gap_of, value));
    if (gap <= Duration(0)) [[unlikely]]
      require_at_least(Duration(1), gap, "a session's gap");
    visit(Window{time, time + gap});
  }
};

struct GlobalWindow {
  static constexpr WindowClock clock = WindowClock::none;
  static constexpr bool merges = false;

  static void localize(const TimeZone&) {}
  static std::string describe() { return "a global window"; }
  static void for_each_window(const auto&, Timestamp, auto visit) { visit(Window{Timestamp::min(), Timestamp::max()}); }
};

template <class Assigner>
struct InProcessingTime : Assigner {
  static constexpr WindowClock clock = WindowClock::processing_time;
};

template <class Windows>
auto as_assigner(Windows windows) {
  if constexpr (std::derived_from<Windows, WindowGrid>) {
    return GridWindows{std::make_shared<const Windows>(std::move(windows))};
  } else {
    static_assert(
        requires { Windows::clock; },
        "flow: window takes tumbling(...), sliding(...), cumulating(...), calendar_days(...), sessions(...), "
        "global_window() or processing_time(...) of one of them");
    return windows;
  }
}

template <class Windows>
using AssignerFor = decltype(as_assigner(std::declval<Windows>()));

/// A key's records share a session while each lies no more than `gap` from another.
inline auto sessions(Duration gap) {
  const auto fixed = [gap = require_at_least(Duration(1), gap, "a session's gap")](const auto&) { return gap; };
  return Sessions<decltype(fixed)>{fixed};
}

/// The same with a gap for each record: `gap_of` is a member pointer or a function that gives a duration.
template <class GapOf>
  requires(!std::convertible_to<GapOf, Duration>)
Sessions<GapOf> sessions(GapOf gap_of) {
  static_assert(!std::is_arithmetic_v<GapOf>, "flow: a session's gap needs a unit, as in flow::sessions(30s)");
  return {std::move(gap_of)};
}

/// One window for all of a key's records. It needs no timestamps, and ends with the input.
inline GlobalWindow global_window() { return {}; }

/// These windows by the wall clock: a record counts for the moment that it arrives, and is never late.
template <class Windows>
auto processing_time(Windows windows) {
  static_assert(AssignerFor<Windows>::clock == WindowClock::event_time, "flow: these windows go by no clock");
  return InProcessingTime<AssignerFor<Windows>>{as_assigner(std::move(windows))};
}

}  // namespace flow
