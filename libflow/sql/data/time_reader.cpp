#include "libflow/sql/data/time_reader.hpp"

#include <algorithm>
#include <ranges>

#include "libflow/formats/values/ascii.hpp"

namespace flow::sql {
namespace {

/// The time of day, and whatever follows it.
Text from_first_colon(Text time) { return time.substr(std::min(time.find(':'), time.size())); }

bool has_offset(Text time) {
  for (const char letter : std::views::reverse(time)) {
    // Nothing but the time of day follows the date.
    if (letter == ' ') return false;
    if (!formats::is_digit(letter) && letter != ':' && letter != '.' && letter != ',') break;
  }
  return from_first_colon(time).find_first_of("+-ZzUG") != Text::npos;
}

}  // namespace

Text fraction_in(Text time) {
  const Text clock = from_first_colon(time);
  const std::size_t point = clock.find_first_of(".,");
  if (point == Text::npos) return {};
  return {clock.begin() + point + 1, std::find_if_not(clock.begin() + point + 1, clock.end(), formats::is_digit)};
}

TimeReader::TimeReader(const Type& type, TimeZone zone)
    : id_(type.id),
      precision_(type.precision),
      zone_(std::move(zone)),
      parser_(id_ == TypeId::timestamp_ltz ? zone_ : TimeZone()),
      is_as_parsed_(type.is_timestamp() && precision_ == 3 &&
                    (id_ == TypeId::timestamp_ltz || zone_.name() == TimeZone().name())) {}

std::optional<Int> TimeReader::read(Text text) {
  text = formats::trimmed(text);
  if (id_ == TypeId::time) return read_time_of_day(text);
  const std::optional<Moment> moment = read_moment(text);
  if (!moment) return std::nullopt;
  if (id_ != TypeId::date) return moment->ticks(precision_);
  return moment->days();
}

std::optional<Int> TimeReader::read_time_of_day(Text text) {
  Timestamp time;
  if (has_offset(text) || parser_.parse(std::string("1970-01-01 ").append(text), time) != nullptr) return std::nullopt;
  return Moment{time.millis()}.ticks(std::min(precision_, 3));
}

std::optional<Moment> TimeReader::read_moment(Text text) {
  Timestamp time;
  if (parser_.parse(text, time) != nullptr) return std::nullopt;
  Moment moment{time.millis()};
  if (precision_ > 3) {
    const Text fraction = fraction_in(text);
    for (std::size_t index = 3; index < 9; ++index) {
      moment.nanos = moment.nanos * 10 + (index < fraction.size() ? fraction[index] - '0' : 0);
    }
  }
  if (!moment.is_in_calendar()) return std::nullopt;
  return id_ != TypeId::timestamp_ltz && has_offset(text) ? moment.to_local(zone_) : moment;
}

}  // namespace flow::sql
