#include "libflow/formats/csv/csv_sample.hpp"

#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {

std::size_t SampleRow::filled_width() const {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::vector<SampleRow> sample_rows(std::string_view bytes, bool is_whole_file, CsvDialect dialect,
                                   std::size_t most_rows) {
  std::vector<SampleRow> rows;
  rows.reserve(most_rows);
  RowScanner scanner(dialect);
  std::string scratch;
  for (std::size_t begin = 0; begin < bytes.size() && rows.size() < most_rows;) {
    const std::size_t line_end = begin + scanner.scan(bytes.substr(begin));
    if (line_end == bytes.size() && !is_whole_file && !rows.empty()) break;

    SampleRow row{begin, std::min(line_end + 1, bytes.size()), {}};
    row.cells.reserve(scanner.cells().size());
    bool blank = true;
    for (const Cell& cell : scanner.cells()) {
      row.cells.emplace_back(trimmed(cell.text(scratch)));
      // What precedes a quoted cell's text is its quote, and before that any padding.
      const auto text_at = static_cast<std::size_t>(cell.raw.data() - bytes.data());
      row.padded |= cell.quoted ? text_at >= begin + 2 && bytes[text_at - 2] == ' ' && dialect.separator != ' '
                                : row.cells.back().size() != cell.raw.size();
      row.all_quoted &= cell.quoted || cell.raw.empty();
      blank &= row.cells.back().empty();
    }
    begin = row.end;
    if (!blank) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace flow::formats
