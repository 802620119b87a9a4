#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace flow::formats {

/// A set of bytes as a table, to check text that seldom has any of them without a branch for each byte.
class ByteSet {
 public:
  template <class Predicate>
  constexpr explicit ByteSet(Predicate is_member) {
    for (std::size_t byte = 0; byte < members_.size(); ++byte) {
      members_[byte] = is_member(static_cast<unsigned char>(byte)) ? 1 : 0;
    }
  }

  constexpr bool any_in(std::string_view text) const {
    unsigned found = 0;
    for (const char byte : text) found |= members_[static_cast<unsigned char>(byte)];
    return found != 0;
  }

 private:
  std::array<std::uint8_t, 256> members_{};
};

}  // namespace flow::formats
