#pragma once

#include <optional>

#include "libflow/sql/data/calendar.hpp"
#include "libflow/time/time_text.hpp"

namespace flow::sql {

/// Reads the text of a DATE, a TIME or a timestamp, in any spelling that `TimeParser` knows. For one thread at a time.
class TimeReader {
 public:
  /// A TIMESTAMP_LTZ without an offset is a time in `zone`. A TIMESTAMP with one is what the clocks there show.
  TimeReader(const Type& type, TimeZone zone);

  /// Empty if it is no such time.
  std::optional<Int> read(Text text);
  /// The same, faster for a TIMESTAMP(3).
  [[nodiscard]] bool read(Text text, Int& value) {
    Timestamp time;
    if (is_as_parsed_ && parser_.parse(text, time) == nullptr && Moment{time.millis()}.is_in_calendar()) {
      value = time.millis();
      return true;
    }
    const std::optional<Int> other = read(text);
    value = other.value_or(0);
    return other.has_value();
  }

 private:
  std::optional<Int> read_time_of_day(Text text);
  std::optional<Moment> read_moment(Text text);

  TypeId id_;
  int precision_;
  TimeZone zone_;
  TimeParser parser_;
  /// Whether the parser's result needs no conversion.
  bool is_as_parsed_;
};

/// The digits after the point of the seconds in a time's text.
Text fraction_in(Text time);

}  // namespace flow::sql
