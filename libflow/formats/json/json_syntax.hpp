#pragma once

#include <string>
#include <string_view>

#include <simdjson.h>

#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"

namespace flow::formats {

/// Whether `token` is a JSON number of any size, `true`, `false` or `null`. simdjson checks only numbers that fit a
/// machine type.
constexpr bool is_json_literal(std::string_view token) {
  const char* at = token.data();
  const char* const end = at + token.size();
  const auto take = [&](char one, char other) {
    const bool found = at != end && (*at == one || *at == other);
    if (found) ++at;
    return found;
  };
  const auto take_digits = [&] {
    const char* const first = at;
    while (at != end && is_digit(*at)) ++at;
    return at != first;
  };

  take('-', '-');
  if (!take('0', '0') && !take_digits()) return token == "true" || token == "false" || token == "null";
  if (take('.', '.') && !take_digits()) return false;
  if (take('e', 'E')) {
    take('+', '-');
    if (!take_digits()) return false;
  }
  return at == end;
}

/// The rest of a sentence about the text that has the error.
inline std::string describe_json_error(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR: return not_utf8;
    case simdjson::DEPTH_ERROR: return "is nested more than " + std::to_string(max_json_depth) + " deep";
    case simdjson::UNCLOSED_STRING: return "is not valid JSON: a string is not closed";
    case simdjson::UNESCAPED_CHARS: return "is not valid JSON: a string has a control character that is not escaped";
    case simdjson::STRING_ERROR: return "is not valid JSON: a string has a wrong escape";
    case simdjson::TRAILING_CONTENT: return "is not valid JSON: more follows the first value";
    default: return "is not valid JSON";
  }
}

}  // namespace flow::formats
