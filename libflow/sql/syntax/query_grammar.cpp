#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql::syntax {
namespace {

QueryPtr share(Query query) { return std::make_shared<const Query>(std::move(query)); }

SelectItem parse_select_item(Cursor& in) {
  const Place place = in.place();
  if (in.accept("*")) return {{Expression::Kind::star, place}};
  SelectItem item{parse_expression(in)};
  if (in.accept("AS") || in.at_name()) item.alias = in.name();
  return item;
}

Expression parse_grouping(Cursor& in) {
  const Place place = in.place();
  if (!in.accept("GROUPING SETS")) return parse_expression(in);
  const Nesting nesting = in.nest();
  return call_of("GROUPING SETS", place, in.list_in_parentheses(parse_grouping));
}

std::pair<Name, OverClause> parse_named_window(Cursor& in) {
  Name name = in.name();
  in.expect("AS");
  return {std::move(name), parse_over_clause(in)};
}

Select parse_select(Cursor& in) {
  Select select;
  select.distinct = in.accept_any({"DISTINCT", "ALL"}) == "DISTINCT";
  select.items = in.list(parse_select_item);
  if (in.accept("FROM")) select.from = parse_from(in);
  if (in.accept("WHERE")) select.where = parse_expression(in);
  if (in.accept("GROUP BY")) select.group_by = in.list(parse_grouping);
  if (in.accept("HAVING")) select.having = parse_expression(in);
  if (in.accept("WINDOW")) select.windows = in.list(parse_named_window);
  if (in.accept("QUALIFY")) select.qualify = parse_expression(in);
  return select;
}

std::vector<Expression> parse_values_row(Cursor& in) {
  Expression row = parse_expression(in);
  return row.calls("ROW") ? std::move(row.operands) : operands_of(std::move(row));
}

Query parse_simple_query(Cursor& in) {
  const Place place = in.place();
  if (in.accept("SELECT")) return {place, parse_select(in)};
  if (in.accept("VALUES")) return {place, Values{in.list(parse_values_row)}};
  if (in.accept("TABLE")) {
    Select all{.from = std::make_shared<const TableReference>(TableReference{place, NamedTable{in.table_name()}})};
    all.items.push_back({{Expression::Kind::star, place}});
    return {place, std::move(all)};
  }
  if (!in.accept("(")) in.fail_expecting("a query");
  Query inner{place, parse_query(in)};
  in.expect(")");
  return inner;
}

Query parse_set_operations(Cursor& in, std::initializer_list<std::string_view> operations, Query (*parse)(Cursor&)) {
  Query left = parse(in);
  for (int depth = 1; in.at_any(operations);) {
    const Place place = in.place();
    SetOperation next{in.take().key};
    next.all = in.accept_any({"ALL", "DISTINCT"}) == "ALL";
    auto* chain = std::get_if<SetOperation>(&left.body);
    if (chain == nullptr || chain->operation != "UNION" || next.operation != "UNION" || chain->all != next.all) {
      check_depth(++depth, place);
      next.operands.push_back(share(std::move(left)));
      left = {place, std::move(next)};
    }
    std::get<SetOperation>(left.body).operands.push_back(share(parse(in)));
  }
  return left;
}

Query parse_intersections(Cursor& in) { return parse_set_operations(in, {"INTERSECT"}, parse_simple_query); }

NamedQuery parse_named_query(Cursor& in) {
  NamedQuery named{in.name()};
  if (in.at("(")) named.columns = in.names_in_parentheses();
  in.expect("AS");
  in.expect("(");
  named.query = parse_query(in);
  in.expect(")");
  return named;
}

void parse_limits(Cursor& in, Query& query) {
  if (in.accept("LIMIT") && !in.accept("ALL")) query.limit = in.whole_number();
  if (in.accept("OFFSET")) {
    query.offset = in.whole_number();
    in.accept_any({"ROWS", "ROW"});
  }
  if (!in.accept_any({"FETCH FIRST", "FETCH NEXT"}).empty()) {
    query.limit = in.at(Token::Kind::number) ? in.whole_number() : 1;
    if (!in.accept("ROW ONLY")) in.expect("ROWS ONLY");
  }
}

}  // namespace

bool at_query(const Cursor& in, std::size_t ahead) { return in.at_any({"SELECT", "WITH", "VALUES"}, ahead); }

QueryPtr parse_query(Cursor& in) {
  const Nesting nesting = in.nest();
  if (in.at("WITH RECURSIVE")) refuse_at(in.place(), "WITH RECURSIVE");
  std::vector<NamedQuery> with;
  if (in.accept("WITH")) with = in.list(parse_named_query);
  Query query = parse_set_operations(in, {"UNION", "EXCEPT"}, parse_intersections);
  query.with = std::move(with);
  if (in.accept("ORDER BY")) query.order = in.list(parse_sort_item);
  parse_limits(in, query);
  return share(std::move(query));
}

SortItem parse_sort_item(Cursor& in) {
  SortItem item{parse_expression(in)};
  item.descending = in.accept_any({"ASC", "DESC"}) == "DESC";
  if (in.at("NULLS")) item.nulls_first = in.accept("NULLS FIRST") || (in.expect("NULLS LAST"), false);
  return item;
}

OverClause parse_over_clause(Cursor& in) {
  OverClause over{in.place()};
  if (!in.accept("(")) {
    over.base = in.name();
    return over;
  }
  if (in.at_name() && !in.at_any({"PARTITION BY", "ROWS", "RANGE"})) over.base = in.name();
  if (in.accept("PARTITION BY")) over.partition = in.list(parse_expression);
  if (in.accept("ORDER BY")) over.order = in.list(parse_sort_item);
  over.unit = in.accept_any({"ROWS", "RANGE"});
  if (!over.unit.empty()) {
    const bool between = in.accept("BETWEEN");
    if (in.accept("CURRENT ROW")) {
      over.preceding = {Expression::Kind::number, over.place, "0"};
    } else {
      if (!in.accept("UNBOUNDED")) over.preceding = parse_sum(in);
      if (in.at("FOLLOWING")) refuse_at(in.place(), "a frame with FOLLOWING");
      in.expect("PRECEDING");
    }
    over.whole = between && !over.preceding && in.accept("AND UNBOUNDED FOLLOWING");
    if (between && !over.whole && !in.accept("AND CURRENT ROW")) {
      refuse_at(in.place(), "a frame that ends elsewhere than at the CURRENT ROW, such as with FOLLOWING,");
    }
  }
  in.expect(")");
  return over;
}

}  // namespace flow::sql::syntax
