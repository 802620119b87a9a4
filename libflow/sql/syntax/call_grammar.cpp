// Calls of functions, many of which have words between their arguments.

#include <map>
#include <utility>

#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql::syntax {
namespace {

using Operands = std::vector<Expression>;

Expression null_at(const Place& place) { return {Expression::Kind::null, place}; }

Expression cast_of(std::string function, const Place& place, Expression value, TypeName type) {
  return measured({.kind = Expression::Kind::cast,
                   .place = place,
                   .text = std::move(function),
                   .operands = operands_of(std::move(value)),
                   .type = std::make_shared<const TypeName>(std::move(type))});
}

Expression parse_unit(Cursor& in) {
  const Place place = in.place();
  if (const std::optional<std::string> unit = accept_time_unit(in)) return text_literal(*unit, place);
  if (!in.at(Token::Kind::word)) in.fail_expecting("a unit of time");
  return text_literal(in.take().key, place);
}

void parse_extract(Cursor& in, Operands& operands) {
  operands.push_back(parse_unit(in));
  in.expect("FROM");
  operands.push_back(parse_expression(in));
}

void parse_unit_first(Cursor& in, Operands& operands) {
  operands.push_back(parse_unit(in));
  while (in.accept(",")) operands.push_back(parse_expression(in));
}

void parse_rounding(Cursor& in, Operands& operands) {
  operands.push_back(parse_expression(in));
  if (in.accept("TO")) operands.push_back(parse_unit(in));
}

/// `POSITION(a IN b FROM c)`, `SUBSTRING(a FROM b FOR c)` and `OVERLAY(a PLACING b FROM c FOR d)`.
void parse_worded(Cursor& in, Operands& operands) {
  do {
    operands.push_back(parse_sum(in));
  } while (!in.accept_any({",", "IN", "PLACING", "FROM", "FOR"}).empty());
}

void parse_trim(Cursor& in, Operands& operands) {
  const Place place = in.place();
  const std::string_view ends = in.accept_any({"BOTH", "LEADING", "TRAILING"});
  operands = operands_of(text_literal(ends.empty() ? "BOTH" : ends, place), text_literal(" ", place));
  in.accept("FROM");
  Expression text = parse_expression(in);
  if (in.accept("FROM")) operands.back() = std::exchange(text, parse_expression(in));
  operands.push_back(std::move(text));
}

void parse_json_value(Cursor& in, Operands& operands) {
  operands = in.list(parse_expression);
  const Place place = in.place();
  TypeName type = in.accept("RETURNING") ? parse_type(in) : TypeName{place, "STRING"};
  operands.push_back(cast_of("CAST", place, null_at(place), std::move(type)));
  const std::size_t on_empty = operands.size();
  for (int event = 0; event < 2; ++event)
    operands.insert(operands.end(), {text_literal("NULL", place), null_at(place)});
  while (in.at_any({"NULL", "ERROR", "DEFAULT"})) {
    const std::string behavior = in.take().key;
    Expression fallback = behavior == "DEFAULT" ? parse_sum(in) : null_at(place);
    const std::size_t slot = in.accept("ON EMPTY") ? on_empty : (in.expect("ON ERROR"), on_empty + 2);
    operands[slot].text = behavior;
    operands[slot + 1] = std::move(fallback);
  }
}

std::string_view accept_wrapper(Cursor& in) {
  std::string_view wrapper = in.accept_any({"WITHOUT", "WITH CONDITIONAL", "WITH UNCONDITIONAL", "WITH"});
  if (wrapper.empty()) return "WITHOUT";
  in.accept("ARRAY");
  in.expect("WRAPPER");
  return wrapper == "WITH" ? "UNCONDITIONAL" : wrapper.substr(wrapper.find(' ') + 1);
}

void parse_json_query(Cursor& in, Operands& operands) {
  operands = in.list(parse_expression);
  const Place place = in.place();
  if (in.at("RETURNING") && !in.accept("RETURNING STRING")) refuse_at(place, "JSON_QUERY with RETURNING");
  operands.push_back(text_literal(accept_wrapper(in), place));
  const std::size_t on_empty = operands.size();
  operands.resize(on_empty + 2, text_literal("NULL", place));
  while (true) {
    const std::string_view behavior = in.accept_any({"NULL", "ERROR", "EMPTY ARRAY", "EMPTY OBJECT"});
    if (behavior.empty()) return;
    operands[in.accept("ON EMPTY") ? on_empty : (in.expect("ON ERROR"), on_empty + 1)].text = behavior;
  }
}

void parse_json_exists(Cursor& in, Operands& operands) {
  operands = in.list(parse_expression);
  if (!in.at_any({"TRUE", "FALSE", "UNKNOWN", "ERROR"})) return;
  const Place place = in.place();
  operands.push_back(text_literal(in.take().key, place));
  in.expect("ON ERROR");
}

/// The items, and in front of them what becomes of a NULL.
void parse_json_items(Cursor& in, Operands& operands, std::string_view on_null, bool keyed) {
  operands.push_back(text_literal(on_null, in.place()));
  for (bool more = !in.at_any({")", "NULL ON NULL", "ABSENT ON NULL"}); more; more = in.accept(",")) {
    if (keyed) {
      if (!in.at_any({"VALUE", ":"}, 1)) in.accept("KEY");
      operands.push_back(parse_expression(in));
      if (!in.accept(":")) in.expect("VALUE");
    }
    operands.push_back(parse_expression(in));
  }
  if (in.at_any({"NULL ON NULL", "ABSENT ON NULL"})) {
    operands.front().text = in.take().key;
    in.expect("ON NULL");
  }
}

void parse_json_object(Cursor& in, Operands& operands) { parse_json_items(in, operands, "NULL", true); }
void parse_json_array(Cursor& in, Operands& operands) { parse_json_items(in, operands, "ABSENT", false); }

void parse_plain_arguments(Cursor& in, Expression& call) {
  call.distinct = in.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
  if (in.at(")") || (call.text == "COUNT" && in.accept("*"))) return;
  call.operands = in.list(parse_expression);
  if (in.at_any({"ORDER BY", "IGNORE NULLS", "RESPECT NULLS", "=>"})) {
    refuse_at(in.place(), in.peek().key + " among a function's arguments");
  }
}

void parse_arguments(Cursor& in, Expression& call) {
  static const std::map<std::string_view, void (*)(Cursor&, Operands&)> special = {
      {"EXTRACT", parse_extract},
      {"TIMESTAMPADD", parse_unit_first},
      {"TIMESTAMPDIFF", parse_unit_first},
      {"FLOOR", parse_rounding},
      {"CEIL", parse_rounding},
      {"CEILING", parse_rounding},
      {"POSITION", parse_worded},
      {"SUBSTRING", parse_worded},
      {"OVERLAY", parse_worded},
      {"TRIM", parse_trim},
      {"JSON_VALUE", parse_json_value},
      {"JSON_QUERY", parse_json_query},
      {"JSON_EXISTS", parse_json_exists},
      {"JSON_OBJECT", parse_json_object},
      {"JSON_ARRAY", parse_json_array},
      {"JSON_OBJECTAGG", parse_json_object},
      {"JSON_ARRAYAGG", parse_json_array}};
  const auto form = special.find(call.text);
  form == special.end() ? parse_plain_arguments(in, call) : form->second(in, call.operands);
}

}  // namespace

std::optional<std::string> accept_time_unit(Cursor& in) {
  for (const std::string_view unit :
       {"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND"}) {
    if (in.accept(unit) || in.accept(std::string(unit) + "S")) return std::string(unit);
  }
  return std::nullopt;
}

Expression parse_call(Cursor& in) {
  Expression call{Expression::Kind::call, in.place(), in_capitals(in.take().text)};
  in.expect("(");
  if (call.text == "CAST" || call.text == "TRY_CAST") {
    Expression value = parse_expression(in);
    in.expect("AS");
    TypeName type = parse_type(in);
    in.expect(")");
    return cast_of(call.text, call.place, std::move(value), std::move(type));
  }
  parse_arguments(in, call);
  if (!in.accept(")")) in.fail_expecting("\",\" or \")\"");
  if (in.at_any({"WITHIN GROUP", "IGNORE NULLS", "RESPECT NULLS"})) {
    refuse_at(in.place(), in.peek().key + " " + in.peek(1).key);
  }
  if (in.accept("FILTER ( WHERE")) {
    call.filter = std::make_shared<const Expression>(parse_expression(in));
    call.depth = call.filter->depth + 1;
    in.expect(")");
  }
  if (in.accept("OVER")) call.over = std::make_shared<const OverClause>(parse_over_clause(in));
  return measured(std::move(call));
}

}  // namespace flow::sql::syntax
