#pragma once

#include <string>
#include <string_view>

namespace flow {

/// Escapes what is not UTF-8 or could command a terminal, but for the ASCII characters in `kept`.
std::string printable(std::string_view text, std::string_view kept = {});

}  // namespace flow
