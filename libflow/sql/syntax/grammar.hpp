#pragma once

// The parser's parts, which call each other. Each takes what it names from the cursor, or throws a `ScriptError`.

#include "libflow/sql/syntax/cursor.hpp"

namespace flow::sql::syntax {

TypeName parse_type(Cursor& in);

Expression parse_expression(Cursor& in);
/// An expression without comparisons and logic, such as stands before the IN of `POSITION(a IN b)`.
Expression parse_sum(Cursor& in);
/// A function's name and all that follows it.
Expression parse_call(Cursor& in);
SortItem parse_sort_item(Cursor& in);
OverClause parse_over_clause(Cursor& in);
/// Such as `MINUTE` for `minutes`, if the cursor is at a unit of time.
std::optional<std::string> accept_time_unit(Cursor& in);

bool at_query(const Cursor& in, std::size_t ahead = 0);
QueryPtr parse_query(Cursor& in);
TablePtr parse_from(Cursor& in);
/// `('key' = 'value', ...)`
std::vector<Option> parse_options(Cursor& in);
std::vector<Option> parse_options_hint(Cursor& in);

/// What follows `CREATE TABLE`.
CreateTable parse_create_table(Cursor& in);

/// Gives the expression its depth, which must be within the limit.
Expression measured(Expression expression);
Expression call_of(std::string_view function, const Place& place, std::vector<Expression> operands);
Expression text_literal(std::string_view text, const Place& place);

/// A braced list would copy whole trees.
template <class... Operands>
std::vector<Expression> operands_of(Operands... operands) {
  std::vector<Expression> list;
  (list.push_back(std::move(operands)), ...);
  return list;
}

}  // namespace flow::sql::syntax
