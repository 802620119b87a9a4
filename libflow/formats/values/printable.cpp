#include "libflow/formats/values/printable.hpp"

#include <algorithm>

#include "libflow/formats/values/fault.hpp"

namespace flow {

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  for (std::size_t length = 1; !text.empty(); text.remove_prefix(length)) {
    length = 1;
    if ((text[0] >= ' ' && text[0] <= '~') || kept.contains(text[0])) {
      shown += text[0];
      continue;
    }
    while (length < std::min<std::size_t>(text.size(), 4) && (text[length] & 0xC0) == 0x80) ++length;
    const std::string quoted = formats::excerpt(text.substr(0, length));
    shown.append(quoted, 1, quoted.size() - 2);
  }
  return shown;
}

}  // namespace flow
