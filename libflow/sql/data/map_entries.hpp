#pragma once

#include <string>

#include "libflow/sql/data/value.hpp"

namespace flow::sql {

/// Makes a MAP of encoded keys and values in turn. A key keeps its first place and its last value.
std::string without_repeated_keys(Text entries);

}  // namespace flow::sql
