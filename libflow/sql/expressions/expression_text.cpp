#include <algorithm>
#include <array>
#include <span>

#include "libflow/sql/data/value_printer.hpp"
#include "libflow/sql/expressions/expression.hpp"

namespace flow::sql {
namespace {

using Arguments = std::span<const Expression>;

/// Higher binds more tightly, and 0 is not an operator.
int precedence_of(const Expression& expression) {
  if (expression.kind() != Expression::Kind::call) return 0;
  const Text name = expression.name();
  const auto is_one_of = [&](std::initializer_list<Text> names) { return std::ranges::contains(names, name); };
  if (name == "OR") return 1;
  if (name == "AND") return 2;
  if (name == "NOT") return 3;
  if (name.starts_with("IS ") || is_one_of({"=", "<>", "<", "<=", ">", ">=", "IN", "LIKE", "SIMILAR TO"})) return 4;
  if (is_one_of({"+", "-", "||"})) return 5;
  return is_one_of({"*", "/", "%"}) ? 6 : 0;
}

std::string literal_text(const Expression& literal) {
  const Type& type = literal.type();
  std::string text;
  ValuePrinter().append(view_of(literal.value()), type, text);
  if (is_null(literal.value()) || type.id < TypeId::string || type.is_nested()) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted.append(letter == '\'' ? 2 : 1, letter);
  const std::string name = to_string(type);
  return (type.storage() == Storage::text ? "" : name.substr(0, name.find_first_of("( ")) + ' ') + quoted + '\'';
}

std::string listed(Arguments arguments) {
  std::string text;
  for (const Expression& argument : arguments) text += (text.empty() ? "" : ", ") + to_string(argument);
  return text;
}

std::string operator_text(const Expression& call) {
  const Arguments arguments = call.arguments();
  const auto operand = [&](std::size_t index) {
    const int inner = precedence_of(arguments[index]);
    const bool leads = index == 0 && arguments.size() > 1;
    const bool loose = inner != 0 && inner < precedence_of(call) + (leads ? 0 : 1);
    return loose ? '(' + to_string(arguments[index]) + ')' : to_string(arguments[index]);
  };
  const std::string& name = call.name();
  if (name == "IN") return operand(0) + " IN (" + listed(arguments.subspan(1)) + ')';
  if (arguments.size() == 1 && name.starts_with("IS ")) return operand(0) + ' ' + name;
  if (arguments.size() == 1) return name + (name == "NOT" ? " " : "") + operand(0);
  std::string text = operand(0);
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    text += ' ' + (index == 2 && precedence_of(call) == 4 ? "ESCAPE" : name) + ' ' + operand(index);
  }
  return text;
}

std::string case_text(Arguments arguments) {
  std::string text = "CASE";
  for (; arguments.size() > 1; arguments = arguments.subspan(2)) {
    text += " WHEN " + to_string(arguments[0]) + " THEN " + to_string(arguments[1]);
  }
  return text + " ELSE " + to_string(arguments[0]) + " END";
}

}  // namespace

std::string to_string(const Expression& expression) {
  if (expression.kind() == Expression::Kind::column) return expression.name();
  if (expression.kind() == Expression::Kind::literal) return literal_text(expression);
  if (precedence_of(expression) != 0) return operator_text(expression);
  const std::string& name = expression.name();
  const Arguments arguments = expression.arguments();
  if (name == "CASE") return case_text(arguments);
  if (name == ".") return to_string(arguments[0]) + '.' + std::get<std::string>(arguments[1].value());
  if (name == "ITEM") return to_string(arguments[0]) + '[' + to_string(arguments[1]) + ']';
  if (name == "ARRAY" || name == "MAP") return name + '[' + listed(arguments) + ']';
  const bool casts = name == "CAST" || name == "TRY_CAST";
  return name + '(' + listed(arguments) + (casts ? " AS " + to_string(expression.type()) : "") + ')';
}

}  // namespace flow::sql
