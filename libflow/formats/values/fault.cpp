#include "libflow/formats/values/fault.hpp"

#include <fmt/format.h>

namespace flow::formats {

std::string to_string(const Fault& fault) {
  return fault.column.empty() ? fault.cause : fmt::format("column {}: {}", excerpt(fault.column), fault.cause);
}

std::string excerpt(std::string_view input) {
  constexpr std::size_t longest = 60;
  const auto continues_a_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  std::size_t size = std::min(input.size(), longest);
  while (size < input.size() && size < longest + 3 && continues_a_character(input[size])) ++size;

  std::string text = "\"";
  for (std::string_view rest = input.substr(0, size); !rest.empty();) {
    if (const char byte = rest.front(); byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      text += byte;
      rest.remove_prefix(1);
      continue;
    }
    // Escaped a character at a time, because fmt 9 takes the bytes after a broken one along with it.
    std::size_t length = 1;
    while (length < rest.size() && continues_a_character(rest[length])) ++length;
    const std::string quoted = fmt::format("{:?}", rest.substr(0, length));
    text.append(quoted, 1, quoted.size() - 2);
    rest.remove_prefix(length);
  }
  return text + (size < input.size() ? "\"..." : "\"");
}

}  // namespace flow::formats
