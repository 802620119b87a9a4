#include "libflow/time/time_zone.hpp"

#include <algorithm>
#include <cctype>

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

using std::chrono::local_seconds;
using std::chrono::seconds;
using std::chrono::sys_seconds;

sys_seconds whole_seconds(Timestamp time) { return sys_seconds(std::chrono::floor<seconds>(Duration(time.millis()))); }

Timestamp saturated(sys_seconds time) {
  if (time <= whole_seconds(Timestamp::min())) return Timestamp::min();
  if (time > whole_seconds(Timestamp::max())) return Timestamp::max();
  return Timestamp(time.time_since_epoch());
}

cctz::civil_second to_civil(local_seconds reading) { return cctz::civil_second() + reading.time_since_epoch().count(); }

/// cctz would also open a path, or `localtime`, and either would make results depend on the machine.
bool is_iana_name(std::string_view name) {
  return !name.empty() && std::isupper(static_cast<unsigned char>(name.front())) != 0 &&
         name.find_first_of(".:") == std::string_view::npos;
}

std::optional<int> take_number(std::string_view& text, std::size_t digits) {
  if (text.size() < digits) return std::nullopt;
  int number = 0;
  for (const char digit : text.substr(0, digits)) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  text.remove_prefix(digits);
  return number;
}

}  // namespace

std::optional<seconds> parse_utc_offset(std::string_view text) {
  if (text == "Z" || text == "z" || text == "UTC" || text == "GMT") return seconds(0);
  if (text.starts_with("UTC") || text.starts_with("GMT")) text.remove_prefix(3);
  const bool behind = text.starts_with('-');
  if (!behind && !text.starts_with('+')) return std::nullopt;
  text.remove_prefix(1);

  const auto hours = take_number(text, text.substr(0, text.find(':')).size() == 1 ? 1 : 2);
  if (!hours || *hours > 18) return std::nullopt;
  seconds offset = std::chrono::hours(*hours);
  for (const seconds unit : {seconds(60), seconds(1)}) {
    if (text.empty()) break;
    if (text.starts_with(':')) text.remove_prefix(1);
    const auto count = take_number(text, 2);
    if (!count || *count > 59) return std::nullopt;
    offset += *count * unit;
  }
  if (!text.empty()) return std::nullopt;
  return behind ? -offset : offset;
}

struct TimeZone::Rules {
  std::string name;
  cctz::time_zone zone;
};

TimeZone TimeZone::named(std::string_view name) {
  TimeZone result;
  if (name == "UTC") return result;
  Rules rules{std::string(name), {}};
  if (const auto offset = parse_utc_offset(name)) {
    rules.zone = cctz::fixed_time_zone(*offset);
  } else if (!is_iana_name(name) || !cctz::load_time_zone(rules.name, &rules.zone)) {
    throw Error(
        fmt::format("unknown time zone {:?}\n"
                    "  Give an IANA name such as Europe/Paris (from the tzdata package) or an offset such as +02:00.",
                    name));
  }
  result.rules_ = std::make_shared<const Rules>(std::move(rules));
  return result;
}

std::string TimeZone::name() const { return rules_ ? rules_->name : "UTC"; }

seconds TimeZone::offset_at(Timestamp time) const {
  return seconds(rules_ ? rules_->zone.lookup(whole_seconds(time)).offset : 0);
}

seconds TimeZone::offset_of(local_seconds reading) const {
  if (!rules_) return seconds(0);
  return reading.time_since_epoch() - rules_->zone.lookup(to_civil(reading)).pre.time_since_epoch();
}

bool TimeZone::repeats(local_seconds reading) const {
  return rules_ && rules_->zone.lookup(to_civil(reading)).kind == cctz::time_zone::civil_lookup::REPEATED;
}

std::optional<seconds> TimeZone::steady_offset_near(Timestamp time) const {
  const seconds offset = offset_at(time);
  // No zone has changed its clocks and changed them back within a day.
  for (const int day : {-2, -1, 1, 2}) {
    if (offset_at(time + std::chrono::days(day)) != offset) return std::nullopt;
  }
  return offset;
}

local_seconds TimeZone::to_local(Timestamp time) const {
  return local_seconds(whole_seconds(time).time_since_epoch() + offset_at(time));
}

Timestamp TimeZone::from_local(local_seconds reading) const {
  return saturated(sys_seconds(reading.time_since_epoch() - offset_of(reading)));
}

Timestamp TimeZone::start_of_day(Timestamp time, std::int64_t days_later) const {
  // More days than lie between any two timestamps, and too few to overflow as seconds.
  constexpr std::int64_t farthest = std::int64_t{1} << 40;
  const auto day = cctz::civil_day(to_civil(to_local(time))) + std::clamp(days_later, -farthest, farthest);
  return saturated(cctz::convert(day, rules_ ? rules_->zone : cctz::utc_time_zone()));
}

}  // namespace flow
