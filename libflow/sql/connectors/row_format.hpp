#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/formats/file_input.hpp"
#include "libflow/sql/connectors/table.hpp"
#include "libflow/sql/data/json_printer.hpp"

namespace flow::sql {

/// What `'format'` and its options say, for any connector that has them.
struct RowFormat {
  /// All but the path.
  FileInput input;
  FileSpelling spelling = {};
  /// A value that cannot be read is NULL, and a row that cannot is dropped.
  bool ignores_errors = false;
  bool needs_every_field = false;
  std::optional<std::string> null_literal = {};
  /// Between the parts of an ARRAY or a ROW in a CSV cell.
  std::string part_delimiter = ";";
  bool guards_formulas = false;

  /// Throws an `OptionError`, or an `Error` if the format cannot hold these fields.
  static RowFormat of(const TableDefinition& table, const Fields& fields);
  /// `format`, and the options of the one that the table names.
  static std::vector<std::string> options(const TableDefinition& table);

  /// Whether a cell of this type has a `'` before what a spreadsheet would run as a formula.
  bool guards(const Type& type) const;
  bool is_csv() const { return input.format == Format::csv; }
  bool is_json() const { return input.format == Format::json_lines; }
};

}  // namespace flow::sql
