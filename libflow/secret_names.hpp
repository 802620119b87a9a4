#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

namespace flow {

/// Whether a setting of that name holds a value that must never be shown.
inline bool names_a_secret(std::string_view name) {
  const auto same_letter = [](unsigned char letter, char lower) { return std::tolower(letter) == lower; };
  return std::ranges::any_of(
      std::array{"password", "passwd", "passphrase", "secret", "jaas", "key.pem", "keystore.key", "oauthbearer.config",
                 "user.info", "auth.token"},
      [&](std::string_view word) { return std::ranges::contains_subrange(name, word, same_letter); });
}

}  // namespace flow
