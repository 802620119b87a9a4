#pragma once

#include <string>

#include "libflow/sql/data/calendar.hpp"
#include "libflow/time/time_text.hpp"

namespace flow::sql {

/// Spells values as Flink does. For one thread at a time.
class ValuePrinter {
 public:
  explicit ValuePrinter(TimeZone zone = {}) : zone_(std::move(zone)) {}

  /// As a cast to STRING does, where a NULL within a nested value is `NULL`.
  void append(const ValueView& value, const Type& type, std::string& out);
  /// As files have a TIME or a timestamp: without zeros at the end, and a TIMESTAMP_LTZ in UTC with a `Z`.
  void append_for_file(Int time, const Type& type, std::string& out, char before_time = ' ');

 private:
  void append_integer(Int value, const Type& type, std::string& out);
  void append_nested(Text value, const Type& type, std::string& out);
  /// With all the `digits`, or with as many as it needs if that is negative.
  void append_moment(Moment moment, int digits, std::string& out);
  void append_time(Int millis, int digits, std::string& out);

  TimeZone zone_;
  TimePrinter times_{TimeZone()};
};

void append_number(Int value, std::string& out);
/// `1.0` and `3.5E7`, as Java has them.
void append_number(double value, const Type& type, std::string& out);
/// The value for a message: in quotes if it is text, and shortened.
std::string describe(const ValueView& value, const Type& type);

}  // namespace flow::sql
