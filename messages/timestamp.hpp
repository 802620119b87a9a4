#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>

namespace flow {

using Duration = std::chrono::milliseconds;

/// An instant, in milliseconds since the Unix epoch. Arithmetic saturates at `min()` and `max()`.
class Timestamp {
 public:
  constexpr Timestamp() = default;
  constexpr explicit Timestamp(Duration since_epoch) : millis_(since_epoch.count()) {}
  constexpr explicit Timestamp(std::chrono::sys_time<Duration> time) : Timestamp(time.time_since_epoch()) {}

  static constexpr Timestamp from_millis(std::int64_t millis) { return Timestamp(Duration(millis)); }
  static constexpr Timestamp from_seconds(std::int64_t seconds) {
    std::int64_t millis = 0;
    if (__builtin_mul_overflow(seconds, 1000, &millis)) return seconds > 0 ? max() : min();
    return from_millis(millis);
  }

  /// Where every watermark starts.
  static constexpr Timestamp min() { return from_millis(std::numeric_limits<std::int64_t>::min()); }
  /// The end of time: a watermark here completes every window.
  static constexpr Timestamp max() { return from_millis(std::numeric_limits<std::int64_t>::max()); }

  constexpr std::int64_t millis() const { return millis_; }

  friend constexpr auto operator<=>(Timestamp, Timestamp) = default;

  friend constexpr Timestamp operator+(Timestamp time, Duration span) {
    if (__builtin_add_overflow(time.millis_, span.count(), &time.millis_)) return span.count() > 0 ? max() : min();
    return time;
  }

  friend constexpr Timestamp operator-(Timestamp time, Duration span) {
    if (__builtin_sub_overflow(time.millis_, span.count(), &time.millis_)) return span.count() > 0 ? min() : max();
    return time;
  }

  friend constexpr Duration operator-(Timestamp later, Timestamp earlier) {
    return Duration((later - Duration(earlier.millis_)).millis_);
  }

 private:
  std::int64_t millis_ = 0;
};

}  // namespace flow
