#pragma once

#include <string>
#include <string_view>

namespace flow::formats {

/// Each byte that is not part of a UTF-8 character becomes U+FFFD.
std::string as_valid_utf8(std::string_view bytes);

}  // namespace flow::formats
