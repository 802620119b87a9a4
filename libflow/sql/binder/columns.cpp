#include "libflow/sql/binder/columns.hpp"

#include <algorithm>

#include "libflow/sql/data/utf8.hpp"

namespace flow::sql {
namespace {

void collect(std::span<const Expression> expressions, ColumnSet& columns) {
  for (const Expression& expression : expressions) {
    if (is_column(expression)) columns.insert(expression.index());
    if (expression.kind() == Expression::Kind::call) collect(expression.arguments(), columns);
  }
}

/// Returns how many of the allowed parts are left, or less than zero.
int parts_left(const Expression& expression, int allowed) {
  --allowed;
  for (const Expression& argument : expression.arguments()) {
    if (allowed >= 0) allowed = parts_left(argument, allowed);
  }
  return allowed;
}

}  // namespace

Expression column_of(const Fields& fields, std::size_t index) {
  return Expression::column(static_cast<std::uint32_t>(index), fields[index].type, fields[index].name);
}

Expressions columns_of(const Fields& fields) {
  Expressions columns;
  for (std::size_t index = 0; index < fields.size(); ++index) columns.push_back(column_of(fields, index));
  return columns;
}

Expressions columns_of(const Fields& fields, const ColumnSet& chosen) {
  Expressions columns;
  for (const std::uint32_t index : chosen) columns.push_back(column_of(fields, index));
  return columns;
}

Expression moved_to(std::size_t index, const Expression& column) {
  constexpr Int longest_name = 200;
  std::string name = is_column(column) ? column.name() : std::string(first_characters(to_string(column), longest_name));
  return Expression::column(static_cast<std::uint32_t>(index), column.type(), std::move(name));
}

ColumnSet from_to(std::size_t first, std::size_t end) {
  ColumnSet columns;
  while (first < end) columns.insert(static_cast<std::uint32_t>(first++));
  return columns;
}

std::size_t position_in(const ColumnSet& columns, std::size_t column) {
  return std::distance(columns.begin(), columns.find(static_cast<std::uint32_t>(column)));
}

std::vector<Type> types_of(const Expressions& values) {
  std::vector<Type> types(values.size());
  std::ranges::transform(values, types.begin(), &Expression::type);
  return types;
}

ColumnSet columns_in(std::span<const Expression> expressions) {
  ColumnSet columns;
  collect(expressions, columns);
  return columns;
}

bool reads_only(const Expression& expression, std::size_t first, std::size_t end) {
  const ColumnSet columns = columns_in(expression);
  return columns.empty() || (*columns.begin() >= first && *columns.rbegin() < end);
}

bool is_long(const Expression& expression) { return parts_left(expression, 200) < 0; }

Expressions inputs_of(std::span<const AggregateCall> calls) {
  Expressions inputs;
  for (const AggregateCall& call : calls) {
    append(inputs, call.arguments);
    if (call.filter) inputs.push_back(*call.filter);
  }
  return inputs;
}

Expression replace_columns(const Expression& expression, const Replacement& replace) {
  if (is_column(expression)) return replace(expression);
  if (expression.kind() == Expression::Kind::literal) return expression;
  return expression.with_arguments(replace_columns(expression.arguments(), replace));
}

Expressions replace_columns(std::span<const Expression> expressions, const Replacement& replace) {
  Expressions replaced;
  for (const Expression& expression : expressions) replaced.push_back(replace_columns(expression, replace));
  return replaced;
}

std::vector<AggregateCall> replace_columns(std::span<const AggregateCall> calls, const Replacement& replace) {
  std::vector<AggregateCall> replaced(calls.begin(), calls.end());
  for (AggregateCall& call : replaced) {
    call.arguments = replace_columns(call.arguments, replace);
    if (call.filter) call.filter = replace_columns(*call.filter, replace);
  }
  return replaced;
}

Replacement by_values(const Expressions& values) {
  return [&values](const Expression& column) { return values.at(column.index()); };
}

Replacement shifted_by(std::int64_t distance) {
  return [distance](const Expression& column) { return moved_to(column.index() + distance, column); };
}

Replacement packed(const ColumnSet& columns) {
  return [&columns](const Expression& column) { return moved_to(position_in(columns, column.index()), column); };
}

void add_conjuncts(const Expression& condition, Expressions& conjuncts) {
  if (condition.is_call("AND")) {
    for (const Expression& part : condition.arguments()) add_conjuncts(part, conjuncts);
  } else if (condition != boolean_literal(true)) {
    conjuncts.push_back(condition);
  }
}

std::uint32_t index_in(Expressions& list, const Expression& value) {
  // Two draws of a random number are not one value.
  const auto found = value.is_deterministic() ? std::ranges::find(list, value) : list.end();
  const auto index = static_cast<std::uint32_t>(found - list.begin());
  if (index == list.size()) list.push_back(value);
  return index;
}

void append(Expressions& list, std::span<const Expression> more) { list.append_range(more); }

std::string to_string(std::span<const Expression> expressions, std::string_view separator) {
  std::string text;
  for (const Expression& expression : expressions) {
    if (!text.empty()) text += separator;
    text += to_string(expression);
  }
  return text;
}

std::string to_string(const std::vector<AggregateCall>& calls) {
  std::string text;
  for (const AggregateCall& call : calls) text += (text.empty() ? "" : ", ") + to_string(call);
  return text;
}

}  // namespace flow::sql
