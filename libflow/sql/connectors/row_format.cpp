#include "libflow/sql/connectors/row_format.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {
namespace {

std::string format_name(const TableDefinition& table) {
  const TableOptions options(table);
  options.required("format");
  return options.choice("format", {"csv", "json", "raw"});
}

RowFormat csv_format(const TableOptions& options, const Fields& fields) {
  for (const auto& [name, type] : fields) {
    if (type.id == TypeId::map || std::ranges::any_of(type.fields, &Type::is_nested, &Field::type)) {
      throw Error(
          fmt::format("CSV cannot hold the column {}, which is {}\n  Use 'format' = 'json'.", name, to_string(type)));
    }
  }
  RowFormat format{.input = {.path = {}, .format = Format::csv, .separator = options.character("csv.field-delimiter")}};
  format.ignores_errors = options.flag("csv.ignore-parse-errors");
  format.null_literal = options.text("csv.null-literal");
  format.part_delimiter = options.character("csv.array-element-delimiter").value_or(';');
  format.spelling.scientific_decimals =
      options.choice("csv.write-bigdecimal-in-scientific-notation", {"true", "false"}) == "true";
  format.guards_formulas = options.choice("csv.guard-formulas", {"true", "false"}) == "true";
  if (format.ignores_errors) format.input.header = false;

  const Declaration& declared = format.input.declared.emplace(Declaration{
      .quote = options.flag("csv.disable-quote-character") ? Declaration::no_quote
                                                           : options.character("csv.quote-character").value_or('"'),
      .escape = options.character("csv.escape-character").value_or(0),
      .comments = options.flag("csv.allow-comments"),
      .allows_short_rows = format.ignores_errors});
  const char separator = format.input.separator.value_or(',');
  if (declared.quote == separator || declared.quote == ' ')
    options.refuse("csv.quote-character", "is a space or the delimiter");
  if (declared.escape == separator) options.refuse("csv.escape-character", "is the delimiter");
  // A doubled quote needs no escape.
  if (declared.escape == declared.quote) format.input.declared->escape = 0;
  // Where a row starts can be found without reading from the top only in the usual dialect.
  if (declared.quote != '"' || declared.escape != 0 || declared.comments)
    format.input.split_bytes = std::numeric_limits<Int>::max();
  return format;
}

RowFormat json_format(const TableOptions& options) {
  RowFormat format{.input = {.path = {}, .format = Format::json_lines, .declared = Declaration()}};
  format.ignores_errors = options.flag("json.ignore-parse-errors");
  format.needs_every_field = options.flag("json.fail-on-missing-field");
  if (format.ignores_errors && format.needs_every_field)
    options.refuse("json.fail-on-missing-field", "contradicts 'json.ignore-parse-errors'");
  const std::string null_keys = options.choice("json.map-null-key.mode", {"FAIL", "DROP", "LITERAL"});
  format.spelling = {.scientific_decimals = !options.flag("json.encode.decimal-as-plain-number"),
                     .iso_timestamps = options.choice("json.timestamp-format.standard", {"SQL", "ISO-8601"}) != "SQL",
                     .omits_null_fields = options.flag("json.encode.ignore-null-fields"),
                     .drops_null_keys = null_keys == "DROP"};
  if (null_keys == "LITERAL") format.spelling.null_key = options.text("json.map-null-key.literal").value_or("null");
  return format;
}

}  // namespace

RowFormat RowFormat::of(const TableDefinition& table, const Fields& fields) {
  const std::string name = format_name(table);
  if (name == "csv") return csv_format(TableOptions(table), fields);
  if (name == "json") return json_format(TableOptions(table));
  if (fields.size() != 1 || fields.front().type.id != TypeId::string)
    TableOptions(table).refuse("format", "needs exactly one column, a STRING");
  TableOptions(table).choice("raw.charset", {"UTF-8"});
  return {.input = {.path = {}, .format = Format::text}};
}

bool RowFormat::guards(const Type& type) const {
  const auto is_string = [](const Type& each) { return each.id == TypeId::string; };
  return guards_formulas && (is_string(type) || std::ranges::any_of(type.fields, is_string, &Field::type));
}

std::vector<std::string> RowFormat::options(const TableDefinition& table) {
  const std::string name = format_name(table);
  if (name == "raw") return {"format", "raw.charset"};
  if (name == "csv") {
    return {"format",
            "csv.field-delimiter",
            "csv.quote-character",
            "csv.disable-quote-character",
            "csv.escape-character",
            "csv.allow-comments",
            "csv.ignore-parse-errors",
            "csv.array-element-delimiter",
            "csv.null-literal",
            "csv.write-bigdecimal-in-scientific-notation",
            "csv.guard-formulas"};
  }
  return {"format",
          "json.fail-on-missing-field",
          "json.ignore-parse-errors",
          "json.timestamp-format.standard",
          "json.map-null-key.mode",
          "json.map-null-key.literal",
          "json.encode.decimal-as-plain-number",
          "json.encode.ignore-null-fields",
          "json.decode.json-parser.enabled"};
}

}  // namespace flow::sql
