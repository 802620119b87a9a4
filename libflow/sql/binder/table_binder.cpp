#include "libflow/sql/binder/table_binder.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "libflow/sql/binder/expression_binder.hpp"
#include "libflow/sql/binder/types.hpp"
#include "libflow/sql/catalog/settings.hpp"

namespace flow::sql {
namespace {

using syntax::ColumnDefinition;
using syntax::CreateTable;
using syntax::Name;

CreateTable with_inherited(CreateTable own, const CreateTable& like) {
  const auto takes = [&](std::string_view feature) { return !std::ranges::contains(own.excluded, feature); };
  std::vector<ColumnDefinition> columns;
  for (const ColumnDefinition& column : like.columns) {
    const auto has_its_name = [&](const ColumnDefinition& other) { return other.name.text == column.name.text; };
    const bool kept =
        takes(column.computed ? "GENERATED" : "METADATA") && std::ranges::none_of(own.columns, has_its_name);
    if (kept || (!column.computed && !column.metadata_key)) columns.push_back(column);
  }
  own.columns.insert(own.columns.begin(), columns.begin(), columns.end());
  if (!own.watermark && takes("WATERMARKS")) own.watermark = like.watermark;
  if (own.primary_key.empty() && takes("CONSTRAINTS")) own.primary_key = like.primary_key;
  if (own.partition_keys.empty() && takes("PARTITIONS")) own.partition_keys = like.partition_keys;
  if (takes("OPTIONS")) own.options.insert(own.options.begin(), like.options.begin(), like.options.end());
  own.like.reset();
  return own;
}

void bind_columns(Table& table, const Fields& query, const UserFunctions* functions) {
  const std::vector<ColumnDefinition>& declared = table.declaration.columns;
  std::vector<TableColumn>& stored = table.definition.columns;
  std::set<std::string_view> names;
  for (const ColumnDefinition& column : declared) {
    if (!names.insert(column.name.text).second) {
      fail_at(column.name.place, fmt::format("two columns are named \"{}\"", column.name.text));
    }
    if (column.computed) continue;
    stored.push_back({column.name.text, bind_type(*column.type), !column.type->not_null, {}, column.is_virtual});
    if (column.metadata_key) stored.back().metadata = column.metadata_key->text;
  }
  for (const Field& field : query) stored.push_back({field.name, field.type});

  Scope scope;
  for (const TableColumn& column : stored) scope.add("", {{column.name, column.type}}, scope.entries.size());
  const auto add = [&](const std::string& name, const Expression& value) {
    table.columns.push_back(value);
    table.fields.push_back({name, value.type()});
  };
  std::size_t next_stored = 0;
  for (const ColumnDefinition& column : declared) {
    add(column.name.text, column.computed ? ExpressionBinder(scope, functions).bind(*column.computed)
                                          : scope.entries[next_stored++].value);
  }
  for (const Field& field : query) add(field.name, scope.entries[next_stored++].value);
}

void bind_watermark(Table& table, const Scope& scope, const UserFunctions* functions) {
  const auto& [name, value, text] = *table.declaration.watermark;
  const Expression time = scope.resolve({name.text}, name.place);
  if (!time.type().is_timestamp() || time.type().ticks_per_milli() != 1) {
    fail_at(name.place, fmt::format("a watermark's column must be TIMESTAMP(3) or TIMESTAMP_LTZ(3), and not {}",
                                    to_string(time.type())));
  }
  if (table.columns[time.index()].is_call("PROCTIME")) fail_at(name.place, "processing time takes no watermark");
  table.event_time = time.index();
  if (value.calls("SOURCE_WATERMARK")) return;
  const Expression watermark = ExpressionBinder(scope, functions).bind(value);
  if (!watermark.type().is_timestamp()) fail_at(value.place, "a watermark must be a timestamp");
  Type millis = time.type();
  millis.precision = 3;
  table.watermark = replace_columns(cast(watermark, millis), by_values(table.columns));
}

std::vector<std::string> bind_key(const std::vector<Name>& names, const Table& table, const Scope& scope) {
  std::vector<std::string> columns;
  for (const auto& [name, place] : names) {
    scope.resolve({name}, place);
    if (!std::ranges::contains(table.definition.columns, name, &TableColumn::name)) {
      fail_at(place, fmt::format("\"{}\" is computed, so it cannot be part of a key", name));
    }
    columns.push_back(name);
  }
  return columns;
}

/// Takes an option that any connector has, and returns whether it is one.
bool take_watermark_option(const syntax::Option& option, WatermarkSettings& settings) {
  const std::string& key = option.key.text;
  const auto alignment = [&]() -> WatermarkSettings::Alignment& {
    return settings.alignment ? *settings.alignment : settings.alignment.emplace(WatermarkSettings::Alignment());
  };
  if (key == "scan.watermark.idle-timeout") {
    settings.idle_after = parse_span(option.value);
  } else if (key == "scan.watermark.follow-clock-after") {
    settings.follow_clock_after = parse_span(option.value);
  } else if (key == "scan.watermark.max-jump") {
    settings.max_jump = parse_span(option.value);
  } else if (key == "scan.watermark.future-tolerance") {
    settings.future_tolerance = parse_span(option.value).value_or(Duration(0));
  } else if (key == "scan.watermark.alignment.group") {
    alignment().group = option.value.text;
  } else if (key == "scan.watermark.alignment.max-drift") {
    alignment().drift = parse_span(option.value).value_or(Duration(0));
  } else {
    return key == "scan.watermark.emit.strategy" || key == "scan.watermark.alignment.update-interval";
  }
  return true;
}

void bind_options(Table& table) {
  const CreateTable& declared = table.declaration;
  for (const syntax::Option& option : declared.options) {
    if (take_watermark_option(option, table.watermark_settings)) continue;
    table.definition.options[option.key.text] = option.value.text;
  }
  if (const auto& alignment = table.watermark_settings.alignment; alignment && alignment->drift == Duration(0)) {
    fail_at(declared.name.place, "watermark alignment needs 'scan.watermark.alignment.max-drift'");
  }
  at_place(declared.name.place, [&] {
    try {
      check_table(table.definition);
    } catch (const OptionError& error) {
      const auto is_meant = [&](const syntax::Option& option) { return option.key.text == error.key; };
      const auto latest_first = std::views::reverse(declared.options);
      const auto option = std::ranges::find_if(latest_first, is_meant);
      fail_at(option == latest_first.end() ? declared.name.place : option->key.place, error.what());
    }
  });
}

}  // namespace

TablePtr bind_table(const CreateTable& statement, const Catalog& catalog, const Fields& query) {
  Table table{statement.like ? with_inherited(statement, catalog.table(*statement.like)->declaration) : statement};
  const CreateTable& declared = table.declaration;
  table.definition.name = declared.name.text;
  bind_columns(table, query, catalog.functions());
  if (table.fields.empty()) fail_at(declared.name.place, "a table needs columns");
  Scope scope;
  scope.add("", table.fields);
  if (declared.watermark) bind_watermark(table, scope, catalog.functions());
  table.definition.primary_key = bind_key(declared.primary_key, table, scope);
  table.definition.partitioned_by = bind_key(declared.partition_keys, table, scope);
  bind_options(table);
  return std::make_shared<const Table>(std::move(table));
}

TablePtr table_with(const std::vector<syntax::Option>& options, const Name& name, const Catalog& catalog) {
  Table table = *catalog.table(name);
  table.declaration.options.append_range(options);
  bind_options(table);
  return std::make_shared<const Table>(std::move(table));
}

TablePtr table_of_stream(const std::string& name, RowStream stream) {
  Table table{{{name}}};
  table.definition.name = name;
  table.fields = stream.fields;
  table.columns = columns_of(stream.fields);
  table.event_time = stream.event_time;
  table.stream = std::move(stream);
  return std::make_shared<const Table>(std::move(table));
}

}  // namespace flow::sql
