#include "libflow/formats/csv/row_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The first separator or line end, or else `end`. Looks at eight bytes at a time, so it reads into the padding.
inline const char* find_cell_end(const char* at, const char* end, CsvDialect dialect) {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  const auto first_equal = [](std::uint64_t word, char wanted) {
    const std::uint64_t difference = word ^ (ones * static_cast<unsigned char>(wanted));
    return (difference - ones) & ~difference & (ones << 7);
  };
  for (; at < end; at += sizeof ones) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    const std::uint64_t found = first_equal(word, dialect.separator) | first_equal(word, dialect.line_end);
    if (found != 0) return std::min(at + std::countr_zero(found) / 8, end);
  }
  return end;
}

/// The first quote that is not doubled, or else `end`.
const char* find_closing_quote(const char* at, const char* end) {
  for (;; at += 2) {
    at = static_cast<const char*>(std::memchr(at, '"', static_cast<std::size_t>(end - at)));
    if (at == nullptr) return end;
    if (at + 1 == end || at[1] != '"') return at;
  }
}

}  // namespace

std::string_view Cell::undoubled(std::string& scratch) const {
  if (raw.find('"') == std::string_view::npos) return raw;
  scratch.clear();
  for (std::size_t i = 0; i < raw.size(); i += raw[i] == '"' ? 2 : 1) scratch += raw[i];
  return scratch;
}

inline void RowScanner::add(std::string_view raw, bool quoted) {
  if (count_ == cells_.size()) [[unlikely]] {
    if (count_ == max_csv_cells) {
      damage_ = Damage::too_many_cells;
      return;
    }
    cells_.emplace_back();
  }
  cells_[count_++] = {raw, quoted};
}

std::size_t RowScanner::scan(std::string_view bytes, bool starts_within_quotes) {
  count_ = 0;
  damage_ = Damage::none;
  if (bytes.empty()) return 0;
  const CsvDialect dialect = dialect_;
  const char* const end = bytes.data() + bytes.size();
  const char* at = bytes.data();
  for (bool within_quotes = starts_within_quotes;; within_quotes = false, ++at) {
    const char* const cell = at;
    if (!within_quotes) {
      while (at != end && *at == ' ' && dialect.separator != ' ') ++at;
      within_quotes = at != end && *at == '"';
      if (within_quotes) ++at;
    }
    if (within_quotes) {
      at = scan_quoted(at, end);
    } else {
      at = find_cell_end(at, end, dialect);
      add({cell, at}, false);
    }
    if (at == end || *at == dialect.line_end) break;
  }
  if (Cell& last = cells_[count_ - 1]; !last.quoted && last.raw.ends_with('\r')) last.raw.remove_suffix(1);
  return static_cast<std::size_t>(at - bytes.data());
}

const char* RowScanner::scan_quoted(const char* text, const char* end) {
  const char* const quote = find_closing_quote(text, end);
  add({text, quote}, true);
  if (quote == end) {
    damage_ = Damage::unclosed_quote;
    return end;
  }
  const char* const cell_end = find_cell_end(quote + 1, end, dialect_);
  if (!trimmed({quote + 1, cell_end}).empty()) damage_ = Damage::text_after_quote;
  return cell_end;
}

}  // namespace flow::formats
