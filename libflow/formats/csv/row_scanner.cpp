#include "libflow/formats/csv/row_scanner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "libflow/formats/csv/mark_finder.hpp"
#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {

const char* find_closing_quote(const char* at, const char* end) {
  for (;; at += 2) {
    at = static_cast<const char*>(std::memchr(at, '"', static_cast<std::size_t>(end - at)));
    if (at == nullptr) return end;
    if (at + 1 == end || at[1] != '"') return at;
  }
}

std::string_view Cell::undoubled(std::string& scratch) const {
  if (raw.find('"') == std::string_view::npos) return raw;
  scratch.clear();
  for (std::size_t i = 0; i < raw.size(); i += raw[i] == '"' ? 2 : 1) scratch += raw[i];
  return scratch;
}

std::size_t RowScanner::scan(std::string_view bytes, bool starts_within_quotes) {
  count_ = 0;
  damage_ = Damage::none;
  if (bytes.empty()) return 0;
  const char* const end = bytes.data() + bytes.size();
  MarkFinder marks(bytes, dialect_);
  std::size_t count = 0;
  const char* mark = nullptr;
  for (const char* start = bytes.data();; start = mark + 1) {
    if (count == cells_.size() && !make_room()) --count;
    Cell& cell = cells_[count++];
    mark = marks.next();
    // The padding makes it safe to look at the end, and holds no quote.
    cell.quoted = starts_within_quotes || (*mark == '"' && trimmed({start, mark}).empty());
    if (cell.quoted) {
      const char* const text = std::exchange(starts_within_quotes, false) ? start : mark + 1;
      const char* const quote = find_closing_quote(text, end);
      cell.raw = {text, quote};
      if (quote == end) damage_ = Damage::unclosed_quote;
      start = std::min(quote + 1, end);
      marks.restart(start);
      mark = marks.next();
    }
    while (*mark == '"') mark = marks.next();
    if (!cell.quoted) {
      cell.raw = {start, mark};
    } else if (!trimmed({start, mark}).empty()) {
      damage_ = Damage::text_after_quote;
    }
    if (mark == end || *mark == dialect_.line_end) break;
  }
  count_ = count;
  if (Cell& last = cells_[count - 1]; !last.quoted && last.raw.ends_with('\r')) last.raw.remove_suffix(1);
  return static_cast<std::size_t>(mark - bytes.data());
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
