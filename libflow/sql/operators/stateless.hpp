#pragma once

// Operators that turn each row into rows of their own, and keep nothing.

#include <memory>
#include <vector>

#include "libflow/sql/expressions/expression.hpp"
#include "libflow/sql/operators/row_view.hpp"
#include "libflow/windows/window_grid.hpp"

namespace flow::sql {

/// Keeps the rows that meet all conditions, which it tries in order, and computes their columns.
OperatorFactory calculation(std::vector<Expression> conditions, std::vector<Expression> columns);

/// An operator that repeats some columns of each row, and adds others after them.
struct Expansion {
  Positions kept;
  /// The column that it expands.
  std::uint32_t subject = 0;
  std::vector<Type> output = {};
};

/// A row for each element of an array or entry of a map, with its `parts` values, and its position if there is a
/// column for that. `outer` gives a row of NULLs where there is none.
OperatorFactory unnesting(Expansion expansion, const Type& collection, std::size_t parts, bool outer);
/// As many rows as an integer says.
OperatorFactory repetition(Expansion expansion);
/// A row for each window that holds a time, with `window_start`, `window_end` and `window_time`.
OperatorFactory window_assignment(Expansion expansion, std::shared_ptr<const WindowGrid> grid, const Type& time);

}  // namespace flow::sql
