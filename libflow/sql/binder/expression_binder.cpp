#include "libflow/sql/binder/expression_binder.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "libflow/sql/binder/types.hpp"

namespace flow::sql {
namespace {

using Kind = syntax::Expression::Kind;

/// Until they are lifted, the columns of what has been defined count from here, apart from those of the scope.
constexpr std::uint32_t first_defined_column = first_outer_column / 2;

Expression binary_literal(std::string_view digits) {
  std::string bytes;
  for (; !digits.empty(); digits.remove_prefix(2)) {
    std::uint8_t byte = 0;
    const std::string_view pair = digits.substr(0, 2);
    if (pair.size() < 2 || std::from_chars(pair.begin(), pair.end(), byte, 16).ptr != pair.end()) {
      throw Error("a binary literal needs pairs of hexadecimal digits");
    }
    bytes += static_cast<char>(byte);
  }
  return Expression::literal(std::move(bytes), Type::binary());
}

TypeId type_of_literal(std::string_view name) {
  if (name == "DATE") return TypeId::date;
  return name == "TIME" ? TypeId::time : TypeId::timestamp;
}

Expression between(const Expression& value, const Expression& low, const Expression& high) {
  return call("AND", {call(">=", {value, low}), call("<=", {value, high})});
}

}  // namespace

Expression ExpressionBinder::bind(const syntax::Expression& expression) const {
  return lift(bind_part(expression), expression.place);
}

Expressions ExpressionBinder::bind(const std::vector<syntax::Expression>& expressions) const {
  Expressions bound;
  for (const syntax::Expression& expression : expressions) bound.push_back(bind(expression));
  return bound;
}

SortKey ExpressionBinder::bind(const syntax::SortItem& item) const { return {bind(item.value), order_of(item)}; }

Expression ExpressionBinder::bind_condition(const syntax::Expression& condition, std::string_view clause) const {
  const Expression bound = bind(condition);
  if (bound.type().id != TypeId::boolean && bound.type().id != TypeId::null) {
    fail_at(condition.place, fmt::format("{} needs a BOOLEAN, and this is {}", clause, to_string(bound.type())));
  }
  return cast(bound, Type::boolean());
}

AggregateCall ExpressionBinder::bind_aggregate(const syntax::Expression& call) const {
  std::optional<Expression> filter;
  if (call.filter) filter = bind_condition(*call.filter, "FILTER");
  return at_place(call.place, [&] { return aggregate_call(call.text, bind(call.operands), call.distinct, filter); });
}

void ExpressionBinder::define(const syntax::Expression& part, const Expression& value) {
  defined_.insert_or_assign(&part, replace_columns(value, shifted_by(first_defined_column)));
}

Expression ExpressionBinder::lift(const Expression& value, const Place& place) const {
  if (value.kind() == Expression::Kind::literal || (!keys_ && defined_.empty())) return value;
  if (keys_) {
    const auto key = std::ranges::find(*keys_, value);
    if (key != keys_->end()) return moved_to(key - keys_->begin(), value);
  }
  if (!is_column(value)) {
    Expressions arguments;
    for (const Expression& argument : value.arguments()) arguments.push_back(lift(argument, place));
    return value.with_arguments(std::move(arguments));
  }
  if (value.index() >= first_outer_column) return value;
  if (value.index() >= first_defined_column) return moved_to(value.index() - first_defined_column, value);
  if (!keys_) return value;
  fail_at(place, fmt::format("the column \"{}\" is not grouped\n  Add it to GROUP BY, or use it in an aggregate.",
                             value.name()));
}

Expression ExpressionBinder::bind_part(const syntax::Expression& expression) const {
  if (const auto found = defined_.find(&expression); found != defined_.end()) return found->second;
  return at_place(expression.place, [&] { return bind_unplaced(expression); });
}

Expression ExpressionBinder::bind_unplaced(const syntax::Expression& expression) const {
  const std::string& text = expression.text;
  const std::vector<std::string>& path = expression.path;
  switch (expression.kind) {
    case Kind::name: return bind_name(expression);
    case Kind::star: throw Error("* can stand only in the select list");
    case Kind::null: return null_literal();
    case Kind::boolean: return boolean_literal(text == "TRUE");
    case Kind::number: return number_literal(text);
    case Kind::text: return string_literal(text);
    case Kind::binary: return binary_literal(text);
    case Kind::typed_text: return time_literal(type_of_literal(path.front()), text);
    case Kind::interval: return interval_literal(text, path.front(), path.size() > 1 ? Text(path.back()) : Text());
    case Kind::call: return bind_call(expression);
    case Kind::cast:
      return (text == "CAST" ? cast : try_cast)(bind_part(expression.operands.front()), bind_type(*expression.type));
    case Kind::field: return field_of(bind_part(expression.operands.front()), text);
    default: refuse_at(expression.place, "a subquery in this clause", "Move it to WHERE, HAVING or the select list.");
  }
}

Expression ExpressionBinder::bind_name(const syntax::Expression& name) const {
  if (aliases_ != nullptr && name.path.size() == 1 && !scope_.has(name.path.front())) {
    for (const syntax::SelectItem& item : *aliases_) {
      if (!item.alias || item.alias->text != name.path.front()) continue;
      const auto* aliases = std::exchange(aliases_, nullptr);
      Expression value = bind_part(item.value);
      aliases_ = aliases;
      return value;
    }
  }
  return scope_.resolve(name.path, name.place);
}

Expression ExpressionBinder::bind_call(const syntax::Expression& call) const {
  if (call.over) throw Error("OVER can stand only in the select list, QUALIFY and ORDER BY, and not within another");
  if (is_aggregate(call.text)) {
    throw Error(
        fmt::format("the aggregate {} cannot stand here\n  Aggregates belong in the select list or HAVING, and "
                    "do not nest.",
                    call.text));
  }
  if (call.distinct || call.filter) throw Error("only an aggregate takes DISTINCT or FILTER, and not " + call.text);
  if (call.calls("CURRENT_WATERMARK")) refuse_at(call.place, call.text, "Late rows are in the late output.");
  if (call.calls("CASE OF")) return bind_case_of(call);

  Expressions arguments;
  for (const syntax::Expression& operand : call.operands) arguments.push_back(bind_part(operand));
  if (!call.text.starts_with("BETWEEN") || arguments.size() != 3) {
    return sql::call(call.text, std::move(arguments), functions_);
  }
  const Expression upwards = between(arguments[0], arguments[1], arguments[2]);
  return call.calls("BETWEEN") ? upwards
                               : sql::call("OR", {upwards, between(arguments[0], arguments[2], arguments[1])});
}

Expression ExpressionBinder::bind_case_of(const syntax::Expression& call) const {
  const std::vector<syntax::Expression>& operands = call.operands;
  if (operands.size() < 4) throw Error("CASE needs a WHEN");
  const Expression subject = bind_part(operands.front());
  Expressions arguments;
  for (std::size_t when = 1; when + 1 < operands.size(); when += 2) {
    Expressions test = {subject};
    for (const syntax::Expression& value : operands[when].operands) test.push_back(bind_part(value));
    arguments.push_back(at_place(operands[when].place, [&] { return sql::call(test.size() == 2 ? "=" : "IN", test); }));
    arguments.push_back(bind_part(operands[when + 1]));
  }
  arguments.push_back(bind_part(operands.back()));
  return sql::call("CASE", std::move(arguments));
}

void for_each_part(const syntax::Expression& expression, bool (*is_wanted)(const syntax::Expression&),
                   const std::function<void(const syntax::Expression&)>& visit) {
  if (is_wanted(expression)) return visit(expression);
  for (const syntax::Expression& operand : expression.operands) for_each_part(operand, is_wanted, visit);
  if (!expression.over) return;
  for (const syntax::Expression& key : expression.over->partition) for_each_part(key, is_wanted, visit);
  for (const syntax::SortItem& item : expression.over->order) for_each_part(item.value, is_wanted, visit);
}

std::int64_t constant_number(const Expression& value, const Place& place, std::string_view what) {
  const Type& type = value.type();
  if (value.is_constant() && (type.is_integer() || type.id == TypeId::day_interval || type.id == TypeId::time)) {
    const Value number = at_place(place, [&] { return evaluate_constant(value); });
    if (!is_null(number)) return std::get<Int>(number);
  }
  fail_at(place, fmt::format("{} must be a constant of fixed size, and not {}", what, to_string(value)));
}

SortOrder order_of(const syntax::SortItem& item) {
  return {item.descending, item.nulls_first.value_or(!item.descending)};
}

}  // namespace flow::sql
