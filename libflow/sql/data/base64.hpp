#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace flow::sql {

std::string to_base64(std::string_view bytes);
/// Empty if it is not Base64. The padding may be left out.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace flow::sql
