#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql::syntax {
namespace {

using Parameters = std::vector<std::string_view>;

/// Null unless it is a window function.
const Parameters* parameters_of(std::string_view function) {
  static const std::map<std::string_view, Parameters> functions = {
      {"TUMBLE", {"DATA", "TIMECOL", "SIZE", "OFFSET"}},
      {"HOP", {"DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET"}},
      {"CUMULATE", {"DATA", "TIMECOL", "STEP", "SIZE", "OFFSET"}},
      {"SESSION", {"DATA", "TIMECOL", "GAP"}}};
  const auto found = functions.find(function);
  return found == functions.end() ? nullptr : &found->second;
}

TablePtr share(TableReference table) { return std::make_shared<const TableReference>(std::move(table)); }

void parse_window_data(Cursor& in, WindowFunction& window) {
  const Place place = in.place();
  if (in.accept("TABLE") && !in.at("(")) {
    window.data = share({place, NamedTable{in.table_name()}});
  } else {
    if (!in.accept("(")) in.fail_expecting("TABLE and a table's name, or a query in parentheses");
    window.data = share({place, parse_query(in)});
    in.expect(")");
  }
  if (!in.accept("PARTITION BY")) return;
  if (window.function != "SESSION") fail_at(place, "only SESSION takes PARTITION BY");
  do {
    Expression key = parse_expression(in);
    std::vector<Expression> keys = key.calls("ROW") ? std::move(key.operands) : operands_of(std::move(key));
    std::ranges::move(keys, std::back_inserter(window.partition));
  } while (!in.at(", DESCRIPTOR") && !in.at("=>", 2) && in.accept(","));
}

WindowFunction parse_window_function(Cursor& in) {
  const Place place = in.place();
  const Parameters* parameters = parameters_of(in.peek().key);
  if (parameters == nullptr) refuse_at(place, fmt::format("the table function {:.60}", in.peek().text));
  WindowFunction window{in.take().key};
  const std::string usage = fmt::format("{} takes the arguments {}", window.function, fmt::join(*parameters, ", "));
  std::map<std::size_t, Expression> lengths;
  std::size_t next = 0;
  in.expect("(");
  do {
    if (in.at("=>", 1)) {
      next = std::ranges::find(*parameters, in_capitals(in.take().text)) - parameters->begin();
      in.expect("=>");
    }
    if (next >= parameters->size()) fail_at(in.place(), usage);
    if (next == 0) {
      parse_window_data(in, window);
    } else if (next == 1) {
      in.expect("DESCRIPTOR (");
      window.time_column = in.name();
      in.expect(")");
    } else {
      lengths[next] = parse_expression(in);
    }
    ++next;
  } while (in.accept(","));
  in.expect(")");

  if (!window.data || window.time_column.text.empty()) fail_at(place, usage);
  for (std::size_t index = 2; index < parameters->size(); ++index) {
    if (lengths.contains(index)) {
      window.lengths.push_back(std::move(lengths[index]));
    } else if ((*parameters)[index] != "OFFSET") {
      fail_at(place, usage);
    }
  }
  return window;
}

/// Tells `((SELECT ...) UNION ...)` from `((SELECT ...) a JOIN ...)`.
bool at_query_in_parentheses(const Cursor& in) {
  if (!in.at("( (")) return in.at("(") && (at_query(in, 1) || (in.at("TABLE", 1) && !in.at("(", 2)));
  std::size_t ahead = 1;
  while (in.at("(", ahead)) ++ahead;
  if (!at_query(in, ahead)) return false;
  for (std::size_t open = ahead - 1; open > 0 && in.peek(ahead).kind != Token::Kind::end; ++ahead) {
    if (in.at("(", ahead)) ++open;
    if (in.at(")", ahead)) --open;
  }
  return in.at_any({")", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT"}, ahead);
}

decltype(TableReference::what) parse_table(Cursor& in) {
  if (in.accept("LATERAL") && in.at("(")) refuse_at(in.place(), "a LATERAL subquery", "Write it as a join.");
  if (in.accept("UNNEST (")) {
    Unnest unnest{parse_expression(in)};
    in.expect(")");
    unnest.with_ordinality = in.accept("WITH ORDINALITY");
    return unnest;
  }
  if (in.accept("TABLE (")) {
    WindowFunction window = parse_window_function(in);
    in.expect(")");
    return window;
  }
  if (in.accept("(")) {
    QueryPtr query = parse_query(in);
    in.expect(")");
    return query;
  }
  if (in.at_name() && in.at("(", 1)) return parse_window_function(in);
  NamedTable table{in.table_name(), parse_options_hint(in)};
  if (in.accept("FOR SYSTEM_TIME AS OF")) table.as_of = parse_sum(in);
  return table;
}

/// Neither word is reserved, so `pivot (a, b)` is an alias with its columns.
bool at_pivot(const Cursor& in) {
  return in.at_any({"PIVOT", "UNPIVOT"}) && in.at("(", 1) && !in.at_any({",", ")"}, 3);
}

TablePtr parse_aliased_table(Cursor& in) {
  if (in.at("(") && !at_query_in_parentheses(in)) {
    in.expect("(");
    TablePtr joined = parse_from(in);
    in.expect(")");
    return joined;
  }
  TableReference table{.place = in.place(), .what = parse_table(in)};
  if (in.accept("AS") || (in.at_name() && !at_pivot(in))) {
    table.alias = in.name();
    if (in.at("(")) table.column_aliases = in.names_in_parentheses();
  }
  if (in.at("MATCH_RECOGNIZE")) refuse_at(in.place(), "MATCH_RECOGNIZE");
  if (at_pivot(in)) refuse_at(in.place(), in.peek().key);
  return share(std::move(table));
}

std::optional<JoinType> accept_join_type(Cursor& in) {
  if (in.accept("JOIN") || in.accept("INNER JOIN")) return JoinType::inner;
  const std::string_view side = in.accept_any({"LEFT", "RIGHT", "FULL"});
  if (side.empty()) return std::nullopt;
  in.accept("OUTER");
  in.expect("JOIN");
  if (side == "FULL") return JoinType::full;
  return side == "LEFT" ? JoinType::left : JoinType::right;
}

}  // namespace

TablePtr parse_from(Cursor& in) {
  Nesting nesting = in.nest();
  TablePtr left = parse_aliased_table(in);
  while (true) {
    const Place place = in.place();
    Join join{.left = left, .natural = in.accept("NATURAL")};
    const bool crossed = !join.natural && (in.accept(",") || in.accept("CROSS JOIN"));
    if (!crossed) {
      const std::optional<JoinType> type = accept_join_type(in);
      if (!type && join.natural) in.fail_expecting("JOIN");
      if (!type) return left;
      join.type = *type;
    }
    nesting.deepen(place);
    join.right = parse_aliased_table(in);
    if (!crossed && !join.natural) {
      if (in.accept("USING")) {
        join.using_columns = in.names_in_parentheses();
      } else {
        in.expect("ON");
        join.condition = parse_expression(in);
      }
    }
    left = share({place, std::move(join)});
  }
}

std::vector<Option> parse_options(Cursor& in) {
  if (in.accept("( )")) return {};
  return in.list_in_parentheses([](Cursor& option) {
    Name key = option.text();
    option.expect("=");
    return Option{std::move(key), option.text()};
  });
}

std::vector<Option> parse_options_hint(Cursor& in) {
  if (!in.accept("/*+ OPTIONS")) return {};
  std::vector<Option> options = parse_options(in);
  in.expect("*/");
  return options;
}

}  // namespace flow::sql::syntax
