#include "libflow/formats/values/utf8.hpp"

#include <algorithm>
#include <bit>

#include <simdjson.h>

namespace flow::formats {
namespace {

/// The length of the character at the start of `text`, or 0 if it is not UTF-8.
std::size_t character_length(std::string_view text) {
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text.front())));
  if (length == 0) return 1;
  return length <= text.size() && simdjson::validate_utf8(text.substr(0, length)) ? length : 0;
}

}  // namespace

std::string as_valid_utf8(std::string_view bytes) {
  if (simdjson::validate_utf8(bytes)) return std::string(bytes);
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = character_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : "\uFFFD";
    bytes.remove_prefix(std::max(length, std::size_t{1}));
  }
  return text;
}

}  // namespace flow::formats
