#include "libflow/formats/csv/row_boundary.hpp"

namespace flow::formats {
namespace {

/// One way to read a file on from some offset.
class Reading {
 public:
  Reading(const OpenFile& file, CsvDialect dialect, std::uint64_t offset)
      : window_(file, offset, FileWindow::end_of_file), scanner_(dialect) {}

  std::uint64_t offset() const { return window_.offset(); }
  bool exhausted() const { return window_.exhausted(); }

  /// False if no sound file has such a row.
  bool pass_row(bool starts_within_quotes = false) {
    const auto row =
        window_.take_row([&](std::string_view bytes) { return scanner_.scan(bytes, starts_within_quotes); });
    return row && scanner_.damage() != RowScanner::Damage::unclosed_quote;
  }

 private:
  FileWindow window_;
  RowScanner scanner_;
};

/// Where quotes that are open at `offset` could first close, unless that makes the record too long. Most files have no
/// such place, so the search keeps none of the bytes that it passes.
std::optional<std::uint64_t> find_end_of_quotes(const OpenFile& file, std::uint64_t offset) {
  FileWindow window(file, offset, FileWindow::end_of_file);
  while (!window.exhausted() && window.offset() - offset <= max_record_bytes) {
    window.extend();
    const std::string_view bytes = window.bytes();
    window.consume(static_cast<std::size_t>(find_closing_quote(bytes.begin(), bytes.end()) - bytes.begin()));
    // A quote in the last byte may be the first of a pair.
    if (window.bytes().size() > (window.holds_the_end() ? 0 : 1)) return window.offset();
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> walk_to_row(const OpenFile& file, CsvDialect dialect, std::uint64_t row_start,
                                         std::uint64_t target) {
  Reading reading(file, dialect, row_start);
  while (reading.offset() < target) {
    if (reading.exhausted() || !reading.pass_row()) return std::nullopt;
  }
  return reading.offset();
}

std::optional<std::uint64_t> deduce_row(const OpenFile& file, CsvDialect dialect, std::uint64_t line_start) {
  const auto end_of_quotes = find_end_of_quotes(file, line_start);
  if (!end_of_quotes) return line_start;
  Reading outside(file, dialect, line_start);
  Reading inside(file, dialect, *end_of_quotes);
  if (!inside.pass_row(true)) return line_start;

  while (outside.offset() != inside.offset()) {
    const bool outside_is_behind = outside.offset() < inside.offset();
    Reading& behind = outside_is_behind ? outside : inside;
    const Reading& ahead = outside_is_behind ? inside : outside;
    if (behind.offset() - line_start > max_record_bytes) return std::nullopt;
    if (!behind.pass_row()) return ahead.offset();
  }
  return outside.offset();
}

}  // namespace flow::formats
