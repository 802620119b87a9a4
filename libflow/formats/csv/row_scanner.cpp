#include "libflow/formats/csv/row_scanner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "libflow/formats/csv/mark_finder.hpp"
#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

bool has_no_cells(std::string_view bytes, const CsvDialect& dialect) {
  return bytes.empty() || (dialect.comments && bytes.front() == '#');
}
bool needs_slow_scan(std::string_view bytes, const CsvDialect& dialect) {
  return has_no_cells(bytes, dialect) || dialect.escape != 0;
}

bool is_padding(const char* begin, const char* end) { return begin == end || trimmed({begin, end}).empty(); }

/// The first of two characters from `at` on that no escape precedes, or else the size.
std::size_t find_unescaped(std::string_view bytes, std::size_t at, char one, char other, char escape) {
  while (at < bytes.size() && bytes[at] != one && bytes[at] != other) at += bytes[at] == escape ? 2 : 1;
  return std::min(at, bytes.size());
}

std::size_t find_unescaped_closing_quote(std::string_view bytes, std::size_t at, const CsvDialect& dialect) {
  for (;; at += 2) {
    at = find_unescaped(bytes, at, dialect.quote, dialect.quote, dialect.escape);
    if (at + 1 >= bytes.size() || bytes[at + 1] != dialect.quote) return at;
  }
}

/// As `find_closing_quote`, from a `mark` on. Most cells are too short for a search of their own to pay.
const char* closing_quote(MarkFinder& marks, const char* mark, const char* end, char quote, bool& passed_quotes) {
  passed_quotes = false;
  for (; mark != end; mark = marks.next()) {
    if (*mark != quote) continue;
    if (mark + 1 == end || mark[1] != quote) break;
    passed_quotes = true;
    marks.next();
  }
  return mark;
}

}  // namespace

const char* find_closing_quote(const char* at, const char* end, char quote) {
  for (;; at += 2) {
    at = static_cast<const char*>(std::memchr(at, quote, static_cast<std::size_t>(end - at)));
    if (at == nullptr) return end;
    if (at + 1 == end || at[1] != quote) return at;
  }
}

std::string_view Cell::unescaped(const CsvDialect& dialect, std::string& scratch) const {
  const auto is_escape = [&](char letter) { return dialect.escape != 0 && letter == dialect.escape; };
  scratch.clear();
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (is_escape(raw[i]) && i + 1 < raw.size()) {
      const std::size_t control = std::string_view("nrt").find(raw[++i]);
      scratch += control == std::string_view::npos ? raw[i] : "\n\r\t"[control];
    } else {
      scratch += raw[i];
      if (quoted && raw[i] == dialect.quote) ++i;
    }
  }
  return scratch;
}

std::size_t RowScanner::scan(std::string_view bytes, bool starts_within_quotes) {
  count_ = 0;
  damage_ = Damage::none;
  if (needs_slow_scan(bytes, dialect_)) return scan_with_escapes(bytes);
  const char* const end = bytes.data() + bytes.size();
  MarkFinder marks(bytes, dialect_);
  std::size_t count = 0;
  const char* mark = nullptr;
  for (const char* start = bytes.data();; start = mark + 1) {
    if (count == cells_.size() && !make_room()) --count;
    Cell& cell = cells_[count++];
    mark = marks.next();
    // The padding makes it safe to look at the end, and holds no quote.
    cell.quoted = starts_within_quotes || (*mark == dialect_.quote && is_padding(start, mark));
    if (cell.quoted) {
      if (!std::exchange(starts_within_quotes, false)) start = std::exchange(mark, marks.next()) + 1;
      mark = closing_quote(marks, mark, end, dialect_.quote, cell.holds_quotes);
      cell.raw = {start, mark};
      if (mark == end) damage_ = Damage::unclosed_quote;
      start = std::min(mark + 1, end);
      mark = marks.next();
    }
    while (*mark == dialect_.quote) mark = marks.next();
    if (!cell.quoted) {
      cell.raw = {start, mark};
    } else if (!is_padding(start, mark)) {
      damage_ = Damage::text_after_quote;
    }
    if (mark == end || *mark == dialect_.line_end) break;
  }
  count_ = count;
  if (Cell& last = cells_[count - 1]; !last.quoted && last.raw.ends_with('\r')) last.raw.remove_suffix(1);
  return static_cast<std::size_t>(mark - bytes.data());
}

std::size_t RowScanner::scan_with_escapes(std::string_view bytes) {
  if (has_no_cells(bytes, dialect_)) return std::min(bytes.find(dialect_.line_end), bytes.size());
  for (std::size_t at = 0;; ++at) {
    if (count_ == cells_.size() && !make_room()) --count_;
    Cell& cell = cells_[count_++];
    cell.holds_quotes = true;
    cell.quoted = bytes.substr(at).starts_with(dialect_.quote);
    if (cell.quoted) {
      const std::size_t quote = find_unescaped_closing_quote(bytes, at + 1, dialect_);
      cell.raw = bytes.substr(at + 1, quote - at - 1);
      if (quote == bytes.size()) damage_ = Damage::unclosed_quote;
      at = std::min(quote + 1, bytes.size());
    }
    const std::size_t start =
        std::exchange(at, find_unescaped(bytes, at, dialect_.separator, dialect_.line_end, dialect_.escape));
    const std::string_view rest = bytes.substr(start, at - start);
    const bool is_last = at == bytes.size() || bytes[at] == dialect_.line_end;
    if (!cell.quoted)
      cell.raw = rest.substr(0, rest.size() - static_cast<std::size_t>(is_last && rest.ends_with('\r')));
    if (cell.quoted && !trimmed(rest).empty()) damage_ = Damage::text_after_quote;
    if (is_last) return at;
  }
}

bool RowScanner::make_room() {
  if (cells_.size() == max_csv_cells) {
    damage_ = Damage::too_many_cells;
    return false;
  }
  cells_.emplace_back();
  return true;
}

}  // namespace flow::formats
