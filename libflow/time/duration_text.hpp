#pragma once

#include <string>
#include <string_view>

#include "messages/timestamp.hpp"

namespace flow {

/// In the largest unit that is exact: `250ms`, `90s`, `5min`, `2h`, `1d`.
std::string to_string(Duration span);

/// Reads a number and a unit, such as `10ms`, `1.5s` or `5 min`. Throws an `Error` for anything else.
Duration parse_duration(std::string_view text);

/// Returns `span`, or throws an `Error` that names `what` if it is below `least`.
Duration require_at_least(Duration least, Duration span, std::string_view what);

}  // namespace flow
