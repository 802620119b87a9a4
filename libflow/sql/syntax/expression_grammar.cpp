// Operators, from the loosest to the tightest, and what stands between them.

#include <algorithm>

#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql::syntax {
namespace {

using Kind = Expression::Kind;

Expression negated_if(bool negated, Expression condition) {
  if (!negated) return condition;
  const Place place = condition.place;
  return call_of("NOT", place, operands_of(std::move(condition)));
}

Expression parse_subquery(Cursor& in, Kind kind) {
  Expression subquery{kind, in.place()};
  in.expect("(");
  subquery.query = parse_query(in);
  in.expect(")");
  return subquery;
}

Expression parse_interval(Cursor& in) {
  Expression interval{Kind::interval, in.place()};
  in.expect("INTERVAL");
  const bool negative = in.accept_any({"-", "+"}) == "-";
  interval.text = in.take().text;
  do {
    const std::optional<std::string> unit = accept_time_unit(in);
    if (!unit) in.fail_expecting("a unit of time, such as SECOND or DAY");
    interval.path.push_back(*unit);
    if (in.at("(")) in.list_in_parentheses([](Cursor& precision) { return precision.whole_number(); });
  } while (interval.path.size() < 2 && in.accept("TO"));
  const Place place = interval.place;
  return negative ? call_of("-", place, operands_of(std::move(interval))) : interval;
}

/// `CASE x WHEN` becomes a call of `CASE OF`, with `x` first.
Expression parse_case(Cursor& in) {
  const Place place = in.place();
  in.expect("CASE");
  const bool has_subject = !in.at("WHEN");
  std::vector<Expression> operands;
  if (has_subject) operands.push_back(parse_expression(in));
  in.expect("WHEN");
  do {
    const Place when = in.place();
    operands.push_back(has_subject ? call_of("ROW", when, in.list(parse_expression)) : parse_expression(in));
    in.expect("THEN");
    operands.push_back(parse_expression(in));
  } while (in.accept("WHEN"));
  operands.push_back(in.accept("ELSE") ? parse_expression(in) : Expression{Kind::null, place});
  in.expect("END");
  return call_of(has_subject ? "CASE OF" : "CASE", place, std::move(operands));
}

Expression parse_parentheses(Cursor& in) {
  if (at_query(in, 1)) return parse_subquery(in, Kind::scalar_query);
  const Place place = in.place();
  if (in.accept("( )")) return call_of("ROW", place, {});
  std::vector<Expression> items = in.list_in_parentheses(parse_expression);
  return items.size() == 1 ? std::move(items.front()) : call_of("ROW", place, std::move(items));
}

Expression parse_name(Cursor& in) {
  Expression name{Kind::name, in.place()};
  name.path.push_back(in.name().text);
  while (name.kind == Kind::name && in.accept(".")) {
    if (in.accept("*")) {
      name.kind = Kind::star;
    } else {
      name.path.push_back(in.at(Token::Kind::word) ? in.take().text : in.name().text);
    }
  }
  return name;
}

std::optional<Expression> parse_literal(Cursor& in) {
  const Place place = in.place();
  if (in.at(Token::Kind::number)) return Expression{Kind::number, place, in.take().text};
  if (in.at(Token::Kind::text)) return Expression{Kind::text, place, in.take().text};
  if (in.at(Token::Kind::binary)) return Expression{Kind::binary, place, in.take().text};
  if (in.at_any({"TRUE", "FALSE"})) return Expression{Kind::boolean, place, in.take().key};
  if (in.accept("NULL")) return Expression{Kind::null, place};
  const bool text_follows = in.peek(1).kind == Token::Kind::text;
  if (text_follows && in.at_any({"DATE", "TIME", "TIMESTAMP"})) {
    const std::string type = in.take().key;
    return Expression{Kind::typed_text, place, in.take().text, {type}};
  }
  const bool signed_text_follows = in.at_any({"-", "+"}, 1) && in.peek(2).kind == Token::Kind::text;
  if (in.at("INTERVAL") && (text_follows || signed_text_follows || in.peek(1).kind == Token::Kind::number)) {
    return parse_interval(in);
  }
  return std::nullopt;
}

Expression parse_primary(Cursor& in) {
  if (std::optional<Expression> literal = parse_literal(in)) return std::move(*literal);
  const Place place = in.place();
  if (in.at("(")) return parse_parentheses(in);
  if (in.at("CASE")) return parse_case(in);
  if (in.accept("EXISTS")) return parse_subquery(in, Kind::exists);
  if (in.at_any({"ARRAY [", "MAP ["})) {
    const std::string function = in.take().key;
    in.expect("[");
    std::vector<Expression> items = in.list(parse_expression);
    in.expect("]");
    return call_of(function, place, std::move(items));
  }
  if (in.at("(", 1) && (in.at_name() || in.at_any({"LEFT", "RIGHT"}))) return parse_call(in);
  const std::string_view clock =
      in.accept_any({"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"});
  if (!clock.empty()) return call_of(clock, place, {});
  if (!in.at_name()) in.fail_expecting("an expression");
  return parse_name(in);
}

Expression parse_postfix(Cursor& in) {
  Expression value = parse_primary(in);
  while (true) {
    const Place place = in.place();
    if (in.accept("[")) {
      Expression index = parse_expression(in);
      in.expect("]");
      value = call_of("ITEM", place, operands_of(std::move(value), std::move(index)));
    } else if (in.accept(".")) {
      value = measured({Kind::field, place, in.name().text, {}, operands_of(std::move(value))});
    } else {
      return value;
    }
  }
}

Expression parse_signed(Cursor& in) {
  const Place place = in.place();
  const std::string_view sign = in.accept_any({"-", "+"});
  if (sign.empty()) return parse_postfix(in);
  // The lowest BIGINT has no positive counterpart.
  if (sign == "-" && in.at(Token::Kind::number)) return {Kind::number, place, "-" + in.take().text};
  const Nesting nesting = in.nest();
  Expression value = parse_signed(in);
  return sign == "+" ? std::move(value) : call_of("-", place, operands_of(std::move(value)));
}

Expression parse_chain(Cursor& in, std::initializer_list<std::string_view> operators, Expression (*parse)(Cursor&)) {
  Expression left = parse(in);
  while (true) {
    const Place place = in.place();
    const std::string_view symbol = in.accept_any(operators);
    if (symbol.empty()) return left;
    Expression right = parse(in);
    left = call_of(symbol, place, operands_of(std::move(left), std::move(right)));
  }
}

Expression parse_product(Cursor& in) { return parse_chain(in, {"*", "/", "%", "||"}, parse_signed); }

Expression parse_is(Cursor& in, Expression value, const Place& place) {
  const bool negated = in.accept("NOT");
  if (in.accept("DISTINCT FROM")) {
    Expression other = parse_sum(in);
    return negated_if(negated, call_of("IS DISTINCT FROM", place, operands_of(std::move(value), std::move(other))));
  }
  const std::string_view test = in.accept_any(
      {"NULL", "UNKNOWN", "TRUE", "FALSE", "JSON VALUE", "JSON SCALAR", "JSON ARRAY", "JSON OBJECT", "JSON"});
  if (test.empty()) in.fail_expecting("NULL, TRUE, FALSE or DISTINCT FROM");
  if (test.starts_with("JSON")) {
    const Expression kind = text_literal(test == "JSON" ? "VALUE" : test.substr(5), place);
    return negated_if(negated, call_of("IS JSON", place, operands_of(std::move(value), kind)));
  }
  const std::string function = "IS " + std::string(test == "UNKNOWN" ? "NULL" : test);
  return negated_if(negated, call_of(function, place, operands_of(std::move(value))));
}

Expression parse_in(Cursor& in, Expression value, const Place& place) {
  if (at_query(in, 1)) {
    Expression test = parse_subquery(in, Kind::in_query);
    test.operands.push_back(std::move(value));
    return measured(std::move(test));
  }
  std::vector<Expression> operands = in.list_in_parentheses(parse_expression);
  operands.insert(operands.begin(), std::move(value));
  return call_of("IN", place, std::move(operands));
}

/// What follows IN, BETWEEN, LIKE or SIMILAR TO.
Expression parse_test(Cursor& in, std::string_view test, Expression value, const Place& place) {
  if (test == "IN") return parse_in(in, std::move(value), place);
  std::vector<Expression> operands = operands_of(std::move(value), parse_sum(in));
  const bool between = test.starts_with("BETWEEN");
  if (between) in.expect("AND");
  if (between || in.accept("ESCAPE")) operands.push_back(parse_sum(in));
  return call_of(test == "BETWEEN ASYMMETRIC" ? "BETWEEN" : test, place, std::move(operands));
}

Expression parse_comparison(Cursor& in) {
  Expression left = parse_sum(in);
  while (true) {
    const Place place = in.place();
    if (const std::string_view symbol = in.accept_any({"=", "<>", "!=", "<", "<=", ">", ">="}); !symbol.empty()) {
      if (in.at_any({"ANY (", "SOME (", "ALL ("})) refuse_at(in.place(), "a comparison with " + in.peek().key);
      Expression right = parse_sum(in);
      left = call_of(symbol == "!=" ? "<>" : symbol, place, operands_of(std::move(left), std::move(right)));
    } else if (in.accept("IS")) {
      left = parse_is(in, std::move(left), place);
    } else if (in.at_any({"IN", "BETWEEN", "LIKE", "SIMILAR TO"}, in.at("NOT") ? 1 : 0)) {
      const bool negated = in.accept("NOT");
      const std::string_view test =
          in.accept_any({"IN", "BETWEEN SYMMETRIC", "BETWEEN ASYMMETRIC", "BETWEEN", "LIKE", "SIMILAR TO"});
      left = negated_if(negated, parse_test(in, test, std::move(left), place));
    } else if (in.at("OVERLAPS (")) {
      refuse_at(place, "OVERLAPS", "Compare the starts and ends.");
    } else {
      return left;
    }
  }
}

Expression parse_not(Cursor& in) {
  if (!in.accept("NOT")) return parse_comparison(in);
  const Nesting nesting = in.nest();
  return negated_if(true, parse_not(in));
}

Expression parse_flat_chain(Cursor& in, std::string_view word, Expression (*parse)(Cursor&)) {
  Expression first = parse(in);
  if (!in.at(word)) return first;
  const Place place = in.place();
  std::vector<Expression> operands = operands_of(std::move(first));
  while (in.accept(word)) operands.push_back(parse(in));
  return call_of(word, place, std::move(operands));
}

Expression parse_and(Cursor& in) { return parse_flat_chain(in, "AND", parse_not); }

}  // namespace

Expression measured(Expression expression) {
  for (const Expression& operand : expression.operands)
    expression.depth = std::max(expression.depth, operand.depth + 1);
  check_depth(expression.depth, expression.place);
  return expression;
}

Expression call_of(std::string_view function, const Place& place, std::vector<Expression> operands) {
  return measured({Kind::call, place, std::string(function), {}, std::move(operands)});
}

Expression text_literal(std::string_view text, const Place& place) { return {Kind::text, place, std::string(text)}; }

Expression parse_sum(Cursor& in) { return parse_chain(in, {"+", "-"}, parse_product); }

Expression parse_expression(Cursor& in) {
  const Nesting nesting = in.nest();
  return parse_flat_chain(in, "OR", parse_and);
}

}  // namespace flow::sql::syntax
