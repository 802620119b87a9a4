#pragma once

// What INSERT does to the values for a column.

#include <string>

#include "libflow/sql/expressions/expression.hpp"

namespace flow::sql {

/// As in Flink, text is stored whole and without padding, whatever length its column declares.
Type without_lengths(Type type);

/// The same value, or an error for a row in which it is NULL.
Expression never_null(Expression value, const std::string& column);

}  // namespace flow::sql
