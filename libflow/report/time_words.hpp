#pragma once

// Times as they are put in sentences.

#include <string>

#include "libflow/time/time_zone.hpp"
#include "messages/status.hpp"

namespace flow {

/// Leaves out the date if it is that of `known`.
std::string to_string_near(Timestamp known, Timestamp time, const TimeZone& zone);
/// Rounded down to the largest unit of which it has two: `45s`, `4min`, `3d`.
std::string roughly(Duration span);
/// A window fires at its last millisecond, but is known by its end.
Timestamp awaited_time(const Wait& wait);
/// Such as `"totals" waits for 2024-05-01 12:01:00; event time is at 12:00:29.999`.
std::string describe(const std::string& name, const Wait& wait, const TimeZone& zone);

}  // namespace flow
