#pragma once

// Dates as days, and timestamps as ticks, since 1970.

#include <chrono>
#include <optional>

#include "libflow/sql/data/value.hpp"
#include "libflow/time/floor_division.hpp"
#include "libflow/time/time_zone.hpp"

namespace flow::sql {

inline constexpr Int millis_per_second = 1000;
inline constexpr Int millis_per_minute = 60 * millis_per_second;
inline constexpr Int millis_per_hour = 60 * millis_per_minute;
inline constexpr Int millis_per_day = 24 * millis_per_hour;
inline constexpr Int nanos_per_milli = 1'000'000;

struct Date {
  Int year = 1970;
  Int month = 1;
  Int day = 1;
};

Date date_of(Int days);
/// Empty if there is no such day in the years 0 to 9999.
std::optional<Int> days_of(Date date);
Int days_in_month(Int year, Int month);
// Of the years 0 and 9999.
inline constexpr Int first_day = -719'528;
inline constexpr Int last_day = 2'932'896;
constexpr bool is_in_calendar(Int days) { return days >= first_day && days <= last_day; }
/// Ends on the month's last day if that month is too short.
std::optional<Int> plus_months(Int days, Int months);
/// From 0 for Monday.
constexpr Int weekday_of(Int days) { return floor_mod(days + 3, 7); }
/// From 1.
Int day_of_year(Int days);

struct IsoWeek {
  Int year = 0;
  Int week = 0;
};

IsoWeek iso_week_of(Int days);

/// A timestamp of any precision.
struct Moment {
  Int millis = 0;
  /// Past the millisecond.
  Int nanos = 0;

  static Moment of(Int value, Int per_milli) {
    if (per_milli == 1) return {value};
    return {floor_div(value, per_milli), floor_mod(value, per_milli) * (nanos_per_milli / per_milli)};
  }

  Int days() const { return floor_div(millis, millis_per_day); }
  Int millis_of_day() const { return floor_mod(millis, millis_per_day); }
  Int nanos_of_second() const { return floor_mod(millis, millis_per_second) * nanos_per_milli + nanos; }

  /// Whether it lies in the years 0 to 9999.
  bool is_in_calendar() const {
    return millis >= first_day * millis_per_day && millis < (last_day + 1) * millis_per_day;
  }
  /// Drops the digits that the precision has no room for. Empty if it is out of that timestamp's range.
  std::optional<Int> ticks(int precision) const;
  /// What the clocks in `zone` show at this instant.
  Moment to_local(const TimeZone& zone) const;
  /// The instant at which they show this.
  Moment to_instant(const TimeZone& zone) const;
};

}  // namespace flow::sql
