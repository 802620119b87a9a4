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
  Reading outside(file, dialect, line_start);
  Reading inside(file, dialect, line_start);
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
