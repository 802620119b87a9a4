#pragma once

// Finding and replacing the columns in expressions.

#include <functional>
#include <set>
#include <span>
#include <vector>

#include "libflow/sql/expressions/aggregator.hpp"

namespace flow::sql {

using Expressions = std::vector<Expression>;
using ColumnSet = std::set<std::uint32_t>;
/// Takes a column, and gives what stands in its place.
using Replacement = std::function<Expression(const Expression&)>;

Expression column_of(const Fields& fields, std::size_t index);
Expressions columns_of(const Fields& fields);
Expressions columns_of(const Fields& fields, const ColumnSet& chosen);
/// The same column at another index.
Expression moved_to(std::size_t index, const Expression& column);

ColumnSet from_to(std::size_t first, std::size_t end);
std::size_t position_in(const ColumnSet& columns, std::size_t column);
std::vector<Type> types_of(const Expressions& values);

inline bool is_column(const Expression& expression) { return expression.kind() == Expression::Kind::column; }
ColumnSet columns_in(std::span<const Expression> expressions);
inline ColumnSet columns_in(const Expression& expression) { return columns_in({&expression, 1}); }
/// Whether all its columns, if it has any, are from `first` up to `end`.
bool reads_only(const Expression& expression, std::size_t first, std::size_t end);
/// Whether it is too large to be written into another, where each use of it would count again.
bool is_long(const Expression& expression);
/// The arguments and filters.
Expressions inputs_of(std::span<const AggregateCall> calls);

Expression replace_columns(const Expression& expression, const Replacement& replace);
Expressions replace_columns(std::span<const Expression> expressions, const Replacement& replace);
std::vector<AggregateCall> replace_columns(std::span<const AggregateCall> calls, const Replacement& replace);
/// Puts `values[n]`, which must outlive the result, for column n.
Replacement by_values(const Expressions& values);
Replacement shifted_by(std::int64_t distance);
/// For a batch that has only these columns, which must outlive the result.
Replacement packed(const ColumnSet& columns);

/// Appends the parts that AND joins.
void add_conjuncts(const Expression& condition, Expressions& conjuncts);
/// Returns the value's index, after adding it if it is new.
std::uint32_t index_in(Expressions& list, const Expression& value);
void append(Expressions& list, std::span<const Expression> more);

std::string to_string(std::span<const Expression> expressions, std::string_view separator = ", ");
std::string to_string(const std::vector<AggregateCall>& calls);

}  // namespace flow::sql
