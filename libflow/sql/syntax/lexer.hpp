#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libflow/sql/syntax/place.hpp"

namespace flow::sql {

struct Token {
  enum class Kind : std::uint8_t { word, quoted_name, number, text, escaped_text, binary, symbol, unclosed, end };

  Kind kind = Kind::end;
  /// Without its quotes.
  std::string text = {};
  /// A word in capitals, or a symbol. Empty for other tokens, so that `select` in quotes is no keyword.
  std::string key = {};
  std::size_t offset = 0;
  std::size_t end = 0;
};

/// Drops spaces and comments. The last token is an `end`, or an `unclosed` quote or comment.
std::vector<Token> tokenize(std::string_view script);

}  // namespace flow::sql
