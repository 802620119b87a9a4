#pragma once

#include <compare>
#include <cstdint>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "messages/timestamp.hpp"

namespace flow {

/// The times from `start` up to but not including `end`.
struct Window {
  Timestamp start;
  Timestamp end;

  /// A watermark here completes the window, and its results carry this time.
  constexpr Timestamp last() const { return end == Timestamp::max() ? end : end - Duration(1); }
  constexpr bool contains(Timestamp time) const { return start <= time && time < end; }

  friend constexpr auto operator<=>(const Window&, const Window&) = default;
};
BOOST_DESCRIBE_STRUCT(Window, (), (start, end))

/// When a window fired, relative to the watermark that completes it.
enum class Timing : std::uint8_t { early, on_time, late };
BOOST_DESCRIBE_ENUM(Timing, early, on_time, late)

/// One firing of one key's window.
struct Firing {
  Window window;
  /// Counts the key's firings of this window, from 0. The highest is the one that stands.
  std::uint32_t revision = 0;
  Timing timing = Timing::on_time;
};

template <class Key, class Value>
struct WindowResult {
  Timestamp window_start;
  Timestamp window_end;
  Key key{};
  Value value{};
  /// Counts the key's rows for this window, from 0. The highest is the one that stands.
  std::uint32_t revision = 0;
  Timing timing = Timing::on_time;

  friend bool operator==(const WindowResult&, const WindowResult&) = default;

  BOOST_DESCRIBE_CLASS(WindowResult, (), (window_start, window_end, key, value, revision, timing), (), ())
};

}  // namespace flow
