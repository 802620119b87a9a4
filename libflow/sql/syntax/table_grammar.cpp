// CREATE TABLE.

#include <algorithm>
#include <array>

#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql::syntax {
namespace {

void set_primary_key(Cursor& in, CreateTable& table, std::vector<Name> columns) {
  if (!table.primary_key.empty()) fail_at(columns.front().place, "a table can have only one primary key");
  if (!in.accept("NOT ENFORCED")) in.fail_expecting("NOT ENFORCED, since a primary key is never checked");
  table.primary_key = std::move(columns);
}

void parse_column(Cursor& in, CreateTable& table) {
  ColumnDefinition column{in.name()};
  const Place start = in.place();
  if (in.accept("AS")) {
    column.computed = parse_expression(in);
    column.definition = in.text_since(start);
  } else {
    column.type = parse_type(in);
    const Place after_type = in.place();
    if (in.accept("METADATA")) {
      column.metadata_key = in.accept("FROM") ? in.text() : column.name;
      column.is_virtual = in.accept("VIRTUAL");
      column.definition = in.text_since(after_type);
    }
  }
  if (in.accept("CONSTRAINT")) in.name();
  if (in.accept("PRIMARY KEY")) set_primary_key(in, table, {column.name});
  if (in.accept("COMMENT")) in.text();
  table.columns.push_back(std::move(column));
}

void parse_watermark(Cursor& in, CreateTable& table) {
  if (table.watermark) fail_at(in.place(), "a table can have only one watermark");
  Name column = in.name();
  if (in.at(".")) refuse_at(in.place(), "a watermark on a nested field", "Put it on a computed column.");
  in.expect("AS");
  const Place start = in.place();
  table.watermark = {std::move(column), parse_expression(in), in.text_since(start)};
}

void parse_element(Cursor& in, CreateTable& table) {
  if (in.accept("WATERMARK FOR")) return parse_watermark(in, table);
  if (in.at("CONSTRAINT") && in.at_any({"PRIMARY KEY", "UNIQUE"}, 2)) {
    in.take();
    in.name();
  }
  if (in.at("UNIQUE (")) refuse_at(in.place(), "a UNIQUE constraint");
  if (in.accept("PRIMARY KEY")) return set_primary_key(in, table, in.names_in_parentheses());
  parse_column(in, table);
}

void parse_like_options(Cursor& in, CreateTable& table) {
  static constexpr std::array<std::string_view, 6> features = {"CONSTRAINTS", "PARTITIONS", "GENERATED",
                                                               "METADATA",    "OPTIONS",    "WATERMARKS"};
  do {
    const std::string_view verb = in.accept_any({"INCLUDING", "EXCLUDING", "OVERWRITING"});
    if (verb.empty()) in.fail_expecting("INCLUDING, EXCLUDING or OVERWRITING");
    const bool all = in.at("ALL");
    if (!all && !std::ranges::contains(features, in.peek().key)) in.fail_expecting("ALL, OPTIONS or the like");
    const std::string& named = in.take().key;
    for (const std::string_view feature : features) {
      if (!all && feature != named) continue;
      std::erase(table.excluded, feature);
      if (verb == "EXCLUDING") table.excluded.emplace_back(feature);
    }
  } while (!in.accept(")"));
}

}  // namespace

CreateTable parse_create_table(Cursor& in) {
  const bool if_not_exists = in.accept("IF NOT EXISTS");
  CreateTable table{in.table_name(), if_not_exists};
  if (in.accept("(")) {
    do {
      parse_element(in, table);
    } while (in.accept(","));
    if (!in.accept(")")) in.fail_expecting("\",\" or \")\"");
  }
  if (in.accept("COMMENT")) in.text();
  if (in.at("DISTRIBUTED")) refuse_at(in.place(), "DISTRIBUTED");
  if (in.accept("PARTITIONED BY")) table.partition_keys = in.names_in_parentheses();
  if (in.accept("WITH")) table.options = parse_options(in);
  if (in.accept("LIKE")) {
    table.like = in.table_name();
    if (in.accept("(")) parse_like_options(in, table);
  } else if (in.accept("AS")) {
    table.as_query = parse_query(in);
  }
  return table;
}

}  // namespace flow::sql::syntax
