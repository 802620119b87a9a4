#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flow::formats {

struct CsvDialect {
  char separator = ',';
  char line_end = '\n';
  // As in `Declaration`.
  char quote = '"';
  char escape = 0;
  bool comments = false;
};

struct Cell {
  /// Without the quotes around it, but with any doubled ones within.
  std::string_view raw;
  bool quoted = false;
  /// Whether it may, if it is quoted.
  bool holds_quotes = false;

  /// The cell's text, which may be built in `scratch`.
  std::string_view text(std::string& scratch) const { return quoted && holds_quotes ? unescaped({}, scratch) : raw; }
  std::string_view text(const CsvDialect& dialect, std::string& scratch) const {
    return (quoted && holds_quotes) || dialect.escape != 0 ? unescaped(dialect, scratch) : raw;
  }

 private:
  std::string_view unescaped(const CsvDialect& dialect, std::string& scratch) const;
};

/// The first quote that is not doubled, or else `end`.
const char* find_closing_quote(const char* at, const char* end, char quote = '"');

/// The grammar of CSV: RFC 4180, except that spaces may surround a quoted cell, and that a quote within an unquoted
/// cell is an ordinary character.
class RowScanner {
 public:
  enum class Damage : std::uint8_t { none, unclosed_quote, text_after_quote, too_many_cells };

  explicit RowScanner(CsvDialect dialect) : dialect_(dialect) {}

  /// Finds the cells of the first row of `bytes`, which lie in a `FileWindow`, and gives the position of the row's line
  /// end, or the size of `bytes` if there is none.
  std::size_t scan(std::string_view bytes, bool starts_within_quotes = false);

  std::span<const Cell> cells() const { return {cells_.data(), count_}; }
  Damage damage() const { return damage_; }

 private:
  std::size_t scan_with_escapes(std::string_view bytes);
  bool make_room();

  CsvDialect dialect_;
  std::vector<Cell> cells_;
  std::size_t count_ = 0;
  Damage damage_ = Damage::none;
};

}  // namespace flow::formats
