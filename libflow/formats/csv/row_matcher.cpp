#include "libflow/formats/csv/row_matcher.hpp"

#include <array>

namespace flow::formats {

RowMatcher::RowMatcher(const Schema& schema, const FileInput& input, const TimeZone& zone)
    : columns_(columns_of(schema)), scalars_(input, zone) {
  for (const Column& column : columns_) {
    names_.add(name_in_file(input, column.path, column.path));
    by_position_.emplace_back(by_position_.size());
  }
}

Naming RowMatcher::as_header(const SampleRow& row) const {
  Naming naming{CellMap(columns_.size()), 0, {}, {}};
  bind_names(row, Match::exact, naming);
  bind_names(row, Match::loose, naming);
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (naming.cells[i]) ++naming.named;
    if (!naming.cells[i] && !columns_[i].type->is_nullable()) naming.missing.push_back(names_.name(i));
  }
  return naming;
}

void RowMatcher::bind_names(const SampleRow& row, Match wanted, Naming& naming) const {
  const CellMap bound_better = naming.cells;
  for (std::size_t cell = 0; cell < row.cells.size(); ++cell) {
    auto [match, fields] = names_.find(row.cells[cell]);
    if (match != wanted) continue;
    std::erase_if(fields, [&](std::size_t field) { return bound_better[field].has_value(); });
    if (match == Match::loose && fields.size() > 1) naming.tie = {row.cells[cell]};
    for (const std::size_t field : fields) {
      if (naming.cells[field]) naming.tie = {row.cells[*naming.cells[field]], row.cells[cell]};
      naming.cells[field] = cell;
    }
  }
}

std::size_t RowMatcher::count_typed_cells(const SampleRow& row, const CellMap& cells) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (cells[i] && *cells[i] < row.cells.size() && is_typed_value(row.cells[*cells[i]], columns_[i])) ++count;
  }
  return count;
}

bool RowMatcher::could_be_data(const SampleRow& row, const CellMap& cells) {
  std::size_t typed_columns = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].type->is_nullable()) continue;
    if (!cells[i] || *cells[i] >= row.filled_width()) return false;
    if (columns_[i].holds != Holds::text) ++typed_columns;
  }
  return 2 * count_typed_cells(row, cells) >= typed_columns;
}

bool RowMatcher::is_typed_value(std::string_view text, const Column& column) {
  if (column.holds == Holds::json) return text.starts_with('[') || text.starts_with('{');
  // A column may well be called `y` or `n`.
  if (column.holds == Holds::text || text.empty() || (text.size() == 1 && !is_digit(text[0]))) return false;
  alignas(Decimal) std::array<std::byte, sizeof(Decimal)> largest_scalar{};
  return scalars_.parse(text, column.type->without_optional(), largest_scalar.data(), DecimalMark::likely_point);
}

}  // namespace flow::formats
