#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/formats/csv/columns.hpp"
#include "libflow/formats/csv/csv_sample.hpp"
#include "libflow/formats/values/field_names.hpp"
#include "libflow/formats/values/scalar_parser.hpp"

namespace flow::formats {

/// For each column of a record, the cell of a row that holds it.
using CellMap = std::vector<std::optional<std::size_t>>;

/// A row taken as the names of the columns.
struct Naming {
  CellMap cells;
  std::size_t named = 0;
  /// The required columns that it lacks.
  std::vector<std::string> missing;
  /// Names that fit one field equally well, or one name that fits two fields.
  std::vector<std::string> tie;

  bool is_whole_header() const { return named > 0 && missing.empty(); }
};

/// Tells how well a sampled row fits a record's columns, as a header or as data.
class RowMatcher {
 public:
  RowMatcher(const Schema& schema, const FileInput& input, const TimeZone& zone);

  const std::vector<Column>& columns() const { return columns_; }
  const CellMap& by_position() const { return by_position_; }

  Naming as_header(const SampleRow& row) const;
  /// Counts the cells that hold a value of their column's type, and that no header would hold.
  std::size_t count_typed_cells(const SampleRow& row, const CellMap& cells);
  /// Whether `row` has every cell that a record needs, and at least half of those with a type fit it.
  bool could_be_data(const SampleRow& row, const CellMap& cells);

 private:
  void bind_names(const SampleRow& row, Match wanted, Naming& naming) const;
  bool is_typed_value(std::string_view text, const Column& column);

  std::vector<Column> columns_;
  CellMap by_position_;
  FieldNames names_;
  ScalarParser scalars_;
};

}  // namespace flow::formats
