#pragma once

// A spreadsheet runs a cell that starts with `=`, `+`, `-` or `@`, unless an apostrophe comes first.

#include <string_view>

#include "libflow/types/decimal.hpp"

namespace flow::formats {

/// Text that already has apostrophes before a formula needs one more, so that taking one off always restores it.
inline bool needs_formula_guard(std::string_view text) {
  const std::size_t first = text.find_first_not_of('\'');
  if (first == std::string_view::npos) return false;
  switch (text[first]) {
    case '+':
    case '-': return !Decimal::try_parse(text);
    case '=':
    case '@':
    case '\t':
    case '\r': return true;
    default: return false;
  }
}

inline std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_formula_guard(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace flow::formats
