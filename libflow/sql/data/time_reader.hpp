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

 private:
  std::optional<Int> read_time_of_day(Text text);
  std::optional<Moment> read_moment(Text text);

  TypeId id_;
  int precision_;
  TimeZone zone_;
  TimeParser parser_;
};

/// The digits after the point of the seconds in a time's text.
Text fraction_in(Text time);

}  // namespace flow::sql
