#pragma once

#include "libflow/sql/data/calendar.hpp"

namespace flow::sql {

struct TimeUnit {
  Text name;
  /// In months or in milliseconds, and 0 for anything shorter.
  Int size = 0;
  bool in_months = false;
  /// Of a unit that is shorter than a millisecond.
  Int nanos = 0;

  Type interval_type() const { return {in_months ? TypeId::month_interval : TypeId::day_interval}; }
};

/// Takes the name in capitals, perhaps as a plural. Throws an `Error` if there is no such unit.
const TimeUnit& time_unit(Text name);

}  // namespace flow::sql
