#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "libflow/time/time_zone.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// `YYYY-MM-DD HH:MM:SS` in `zone`, then `.mmm` unless it is zero, then the offset if the clocks show that time twice.
std::string to_string(Timestamp time, const TimeZone& zone = {});

/// Prints in UTC.
std::ostream& operator<<(std::ostream& out, Timestamp time);

/// Reads what `TimeParser` does, and a whole number as milliseconds since the epoch. Throws an `Error` otherwise.
Timestamp parse_timestamp(std::string_view text, const TimeZone& zone = {});

/// `to_string` for many times in a row. For one thread at a time.
class TimePrinter {
 public:
  explicit TimePrinter(TimeZone zone) : zone_(std::move(zone)) {}

  void append(Timestamp time, std::string& out);

 private:
  TimeZone zone_;
  std::optional<std::int64_t> utc_day_;
  std::optional<std::chrono::seconds> steady_offset_;  // Of `utc_day_`.
  std::optional<std::int64_t> local_day_;
  std::string date_;  // Of `local_day_`.
};

/// Reads a date that starts with its year or names its month, then perhaps a time of day, then perhaps an offset.
/// Digits finer than a millisecond are cut off. For one thread at a time.
class TimeParser {
 public:
  /// `zone` is for times without an offset.
  explicit TimeParser(TimeZone zone) : zone_(std::move(zone)) {}

  /// Sets `time` and returns null, or returns the rest of a sentence about `text`, such as "is not a time".
  [[nodiscard]] const char* parse(std::string_view text, Timestamp& time);

 private:
  /// The spelling that programs write, on the same day as the last time: every character is at a known place.
  bool read_usual(std::string_view text, Timestamp& time) const;
  const char* read_any(std::string_view text, Timestamp& time);
  const char* read_day(std::string_view& text);

  TimeZone zone_;
  // Neighboring rows mostly share a date, so the last one is kept with what was worked out from it.
  std::string date_;
  std::int64_t day_ = 0;
  std::optional<std::chrono::seconds> steady_offset_;
};

}  // namespace flow
