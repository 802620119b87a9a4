#include "libflow/formats/csv/declared_layout.hpp"

#include <optional>

#include "libflow/formats/csv/row_matcher.hpp"

namespace flow::formats {
namespace {

/// Titles may come first, and fill few cells. Most files have none, and so need no more than one row sampled.
std::optional<SampleRow> first_full_row(const FileHead& head, const CsvDialect& dialect, std::size_t width) {
  for (const std::size_t most_rows : {std::size_t{1}, usual_sample_rows}) {
    for (SampleRow& row : sample_rows(head.bytes, head.is_whole_file, dialect, most_rows)) {
      if (row.filled_width() > width / 2) return std::move(row);
    }
  }
  return std::nullopt;
}

}  // namespace

CsvLayout declared_csv_layout(const FileHead& head, const FileInput& input, const Schema& schema,
                              const TimeZone& zone) {
  const Declaration& declared = *input.declared;
  const RowMatcher matcher(schema, input, zone);
  const std::size_t width = matcher.columns().size();
  CsvLayout layout;
  layout.dialect = {input.separator.value_or(','), head.line_end, declared.quote, declared.escape, declared.comments};
  layout.most_cells = layout.least_cells = width;
  CellMap cells = matcher.by_position();

  // A header leaves no doubt about the separator either.
  const std::string separators = input.separator ? std::string(1, *input.separator) : ",;\t|";
  for (const char separator : input.header == false ? "" : separators) {
    CsvDialect dialect = layout.dialect;
    dialect.separator = separator;
    if (width > 1 && !head.bytes.contains(separator)) continue;
    const std::optional<SampleRow> top = first_full_row(head, dialect, width);
    const Naming naming = top ? matcher.as_header(*top) : Naming();
    if (naming.named < width || !naming.tie.empty()) continue;
    // One word that is only like the name could well be data.
    if (width == 1 && top->cells[*naming.cells.front()] != matcher.columns().front().path) continue;
    cells = naming.cells;
    layout.dialect = dialect;
    layout.preamble = top->end;
    layout.most_cells = top->cells.size();
    layout.least_cells = top->filled_width();
    layout.padded = top->padded;
    break;
  }
  if (declared.allows_short_rows) layout.least_cells = 0;
  for (std::size_t index = 0; index < width; ++index) {
    layout.columns.push_back({matcher.columns()[index], *cells[index], matcher.columns()[index].path});
  }
  return layout;
}

}  // namespace flow::formats
