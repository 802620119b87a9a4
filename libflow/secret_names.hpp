#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace flow {

/// Whether a setting of that name holds a value that must never be shown.
inline bool names_a_secret(std::string_view name) {
  return std::ranges::any_of(std::array{"password", "secret", "jaas", "key.pem", "oauthbearer.config"},
                             [&](const char* word) { return name.find(word) != std::string_view::npos; });
}

}  // namespace flow
