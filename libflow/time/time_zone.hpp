#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "messages/timestamp.hpp"

namespace flow {

/// The rules that relate instants to a place's clocks. Cheap to copy, and safe to share between threads.
class TimeZone {
 public:
  /// UTC, whatever zone the machine is in.
  TimeZone() = default;

  /// Takes an IANA name (`Europe/Paris`) or a fixed offset (`+05:30`, `UTC-8`). Throws an `Error` for anything else.
  static TimeZone named(std::string_view name);

  /// What `named` was given.
  std::string name() const;

  /// How far the zone's clocks are ahead of UTC at `time`.
  std::chrono::seconds offset_at(Timestamp time) const;
  /// The offset for a clock reading. One that is repeated or skipped takes the offset from before the clocks changed.
  std::chrono::seconds offset_of(std::chrono::local_seconds reading) const;
  /// Whether the clocks show `reading` twice because they are set back.
  bool repeats(std::chrono::local_seconds reading) const;
  /// The offset, if the clocks do not change within two days of `time`. It lets callers look up once a day.
  std::optional<std::chrono::seconds> steady_offset_near(Timestamp time) const;

  /// What the clocks show at `time`, to the second.
  std::chrono::local_seconds to_local(Timestamp time) const;
  /// The instant of a clock reading, by `offset_of`. Saturates.
  Timestamp from_local(std::chrono::local_seconds reading) const;
  /// The first instant of the local day that is `days_later` days after the one that holds `time`. Saturates.
  Timestamp start_of_day(Timestamp time, std::int64_t days_later = 0) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;  // Null for UTC.
};

/// Reads `Z`, `UTC`, `GMT`, `+02`, `+0200`, `-02:00` or `UTC+2`.
std::optional<std::chrono::seconds> parse_utc_offset(std::string_view text);

}  // namespace flow
