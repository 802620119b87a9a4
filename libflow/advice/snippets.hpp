#pragma once

// A recommendation as code. Names are quoted so that they stay text, and hold no control characters.

#include <string>

#include "libflow/advice/epoch_unit.hpp"
#include "libflow/advice/recommendation.hpp"
#include "libflow/advice/time_column.hpp"

namespace flow::advice {

/// A statement that reads a `source` of `Event`s.
std::string as_cpp(const Recommendation& recommendation, bool needs_max_jump, const TimeColumn& column);

/// Lines for the columns of a `CREATE TABLE`.
std::string as_sql(const Recommendation& recommendation, const TimeColumn& column, const EpochNumbers& numbers,
                   const TimeZone& zone);

}  // namespace flow::advice
