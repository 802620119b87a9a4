#include "libflow/sql/data/calendar.hpp"

#include <algorithm>

namespace flow::sql {
namespace {

namespace chrono = std::chrono;

chrono::year_month year_month_of(Int year, Int month) {
  return chrono::year(static_cast<int>(year)) / chrono::month(static_cast<unsigned>(month));
}

Int power_of_ten(int digits) { return static_cast<Int>(Decimal::power_of_ten(digits)); }

}  // namespace

Date date_of(Int days) {
  const chrono::year_month_day date{chrono::sys_days(chrono::days(days))};
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day())};
}

Int days_in_month(Int year, Int month) {
  return static_cast<unsigned>((year_month_of(year, month) / chrono::last).day());
}

std::optional<Int> days_of(Date date) {
  const auto [year, month, day] = date;
  if (year < 0 || year > 9999 || month < 1 || month > 12 || day < 1 || day > days_in_month(year, month)) return {};
  return chrono::sys_days(year_month_of(year, month) / static_cast<int>(day)).time_since_epoch().count();
}

std::optional<Int> plus_months(Int days, Int months) {
  constexpr Int all_months = Int{12} * 10'000;
  if (months < -all_months || months > all_months) return std::nullopt;
  const Date date = date_of(days);
  const Int total = date.year * 12 + date.month - 1 + months;
  const Int year = floor_div(total, 12);
  const Int month = floor_mod(total, 12) + 1;
  return days_of({year, month, std::min(date.day, days_in_month(year, month))});
}

Int day_of_year(Int days) { return days - days_of({date_of(days).year}).value_or(days) + 1; }

IsoWeek iso_week_of(Int days) {
  const Int thursday = days - weekday_of(days) + 3;
  return {date_of(thursday).year, (day_of_year(thursday) + 6) / 7};
}

std::optional<Int> Moment::ticks(int precision) const {
  if (!is_in_calendar()) return std::nullopt;
  if (precision == 3) return millis;
  if (precision < 3) return millis - floor_mod(millis, power_of_ten(3 - precision));
  const Int per_milli = precision <= 6 ? 1000 : nanos_per_milli;
  const Int kept = nanos - nanos % power_of_ten(9 - precision);
  const Int128 ticks = Int128{millis} * per_milli + kept / (nanos_per_milli / per_milli);
  return ticks == static_cast<Int>(ticks) ? std::optional(static_cast<Int>(ticks)) : std::nullopt;
}

Moment Moment::to_local(const TimeZone& zone) const {
  return {millis + zone.offset_at(Timestamp::from_millis(millis)).count() * millis_per_second, nanos};
}

Moment Moment::to_instant(const TimeZone& zone) const {
  const chrono::local_seconds reading{chrono::seconds(floor_div(millis, millis_per_second))};
  return {millis - zone.offset_of(reading).count() * millis_per_second, nanos};
}

}  // namespace flow::sql
