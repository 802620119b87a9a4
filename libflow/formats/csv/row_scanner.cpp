#include "libflow/formats/csv/row_scanner.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "libflow/formats/csv/mark_finder.hpp"
#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {

const char* find_closing_quote(const char* at, const char* end, char quote) {
  for (;; at += 2) {
    at = static_cast<const char*>(std::memchr(at, quote, static_cast<std::size_t>(end - at)));
    if (at == nullptr) return end;
    if (at + 1 == end || at[1] != quote) return at;
  }
}

std::string_view Cell::unescaped(const CsvDialect& dialect, std::string& scratch) const {
  const auto is_escape = [&](char letter) { return dialect.escape != 0 && letter == dialect.escape; };
  if (raw.find(dialect.quote) == std::string_view::npos && dialect.escape == 0) return raw;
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
  if (bytes.empty()) return 0;
  if (dialect_.comments && bytes.front() == '#') return std::min(bytes.find(dialect_.line_end), bytes.size());
  if (dialect_.escape != 0) return scan_with_escapes(bytes);
  const char* const end = bytes.data() + bytes.size();
  MarkFinder marks(bytes, dialect_);
  std::size_t count = 0;
  const char* mark = nullptr;
  for (const char* start = bytes.data();; start = mark + 1) {
    if (count == cells_.size() && !make_room()) --count;
    Cell& cell = cells_[count++];
    mark = marks.next();
    // The padding makes it safe to look at the end, and holds no quote.
    cell.quoted = starts_within_quotes || (*mark == dialect_.quote && trimmed({start, mark}).empty());
    if (cell.quoted) {
      const char* const text = std::exchange(starts_within_quotes, false) ? start : mark + 1;
      const char* const quote = find_closing_quote(text, end, dialect_.quote);
      cell.raw = {text, quote};
      if (quote == end) damage_ = Damage::unclosed_quote;
      start = std::min(quote + 1, end);
      marks.restart(start);
      mark = marks.next();
    }
    while (*mark == dialect_.quote) mark = marks.next();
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

std::size_t RowScanner::scan_with_escapes(std::string_view bytes) {
  std::size_t at = 0;
  const auto pass_to = [&](char one, char other) {
    const std::size_t start = at;
    while (at < bytes.size() && bytes[at] != one && bytes[at] != other) at += bytes[at] == dialect_.escape ? 2 : 1;
    return bytes.substr(start, (at = std::min(at, bytes.size())) - start);
  };
  const auto is_quote = [&](std::size_t place) { return place < bytes.size() && bytes[place] == dialect_.quote; };
  for (;; ++at) {
    if (count_ == cells_.size() && !make_room()) --count_;
    Cell& cell = cells_[count_++];
    cell.quoted = is_quote(at);
    if (cell.quoted) {
      const std::size_t start = ++at;
      for (pass_to(dialect_.quote, dialect_.quote); is_quote(at + 1); pass_to(dialect_.quote, dialect_.quote)) at += 2;
      cell.raw = bytes.substr(start, at - start);
      if (!is_quote(at)) damage_ = Damage::unclosed_quote;
      at = std::min(at + 1, bytes.size());
    }
    const std::string_view rest = pass_to(dialect_.separator, dialect_.line_end);
    const bool is_last = at == bytes.size() || bytes[at] == dialect_.line_end;
    if (!cell.quoted) cell.raw = rest.substr(0, rest.size() - (is_last && rest.ends_with('\r') ? 1 : 0));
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
