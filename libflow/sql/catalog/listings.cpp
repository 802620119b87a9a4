#include "libflow/sql/catalog/listings.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "libflow/sql/binder/relation.hpp"
#include "libflow/sql/syntax/secrets.hpp"

namespace flow::sql {
namespace {

Listing one_column(std::string name, const auto& values) {
  Listing listing{{std::move(name)}};
  for (const auto& value : values) listing.rows.push_back({std::string(value)});
  return listing;
}

std::vector<std::optional<std::string>> describe(const Field& field, const Table* table) {
  std::vector<std::optional<std::string>> row = {field.name, to_string(field.type), "TRUE", {}, {}, {}};
  if (table == nullptr) return row;
  const syntax::CreateTable& declared = table->declaration;
  const std::vector<std::string>& key = table->definition.primary_key;
  const bool in_key = std::ranges::contains(key, field.name);
  if (in_key) row[3] = fmt::format("PRI({})", fmt::join(key, ", "));
  for (const syntax::ColumnDefinition& column : declared.columns) {
    if (column.name.text != field.name) continue;
    if (in_key || (column.type && column.type->not_null)) row[2] = "FALSE";
    if (!column.definition.empty()) row[4] = column.definition;
    if (column.computed && column.computed->calls("PROCTIME")) *row[1] += " *PROCTIME*";
  }
  if (table->event_time && table->fields[*table->event_time].name == field.name) {
    *row[1] += " *ROWTIME*";
    if (declared.watermark) row[5] = declared.watermark->definition;
  }
  return row;
}

Listing list_columns(const Catalog::Entry& entry) {
  Listing listing{{"name", "type", "null", "key", "extras", "watermark"}};
  for (const Field& field : entry.table ? entry.table->fields : entry.view->fields) {
    listing.rows.push_back(describe(field, entry.table.get()));
  }
  return listing;
}

std::string in_quotes(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace

std::string declaration_of(const TableDefinition& table) {
  const auto listed = [](const auto& items, const auto& spell) {
    std::string text;
    for (const auto& item : items) text += (text.empty() ? "" : ", ") + spell(item);
    return text;
  };
  const auto name = [](const std::string& text) { return in_quotes(text, '`'); };
  const auto column = [&](const TableColumn& one) { return name(one.name) + " " + to_string(one.type); };
  const auto option = [](const auto& one) { return in_quotes(one.first, '\'') + " = " + in_quotes(one.second, '\''); };
  const std::string keys = listed(table.partitioned_by, name);
  return fmt::format("CREATE TABLE {} ({}){} WITH ({})", name(table.name), listed(table.columns, column),
                     keys.empty() ? "" : " PARTITIONED BY (" + keys + ")", listed(table.options, option));
}

Listing list(const syntax::Show& show, const Catalog& catalog) {
  const std::string& what = show.what;
  if (what == "COLUMNS") return list_columns(catalog.find(*show.name));
  if (show.name) return one_column("result", std::array{without_secrets(catalog.find(*show.name).text)});
  const std::string current = what.starts_with("CURRENT") ? "current " : "";
  if (what.contains("CATALOG")) return one_column(current + "catalog name", std::array{"default_catalog"});
  if (what.contains("DATABASE")) return one_column(current + "database name", std::array{"default_database"});

  std::set<std::string> names;
  if (what == "FUNCTIONS") {
    for (const auto& some : {function_names(), aggregate_names()}) names.insert(some.begin(), some.end());
    return one_column("function name", names);
  }
  for (const auto& [name, entry] : catalog.entries()) {
    if (what == "TABLES" || entry.view) names.insert(name);
  }
  return one_column(what == "TABLES" ? "table name" : "view name", names);
}

}  // namespace flow::sql
