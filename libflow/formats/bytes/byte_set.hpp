#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace flow::formats {

/// A set of bytes as a table, which takes one look-up for each byte of text.
class ByteSet {
 public:
  template <class Predicate>
  constexpr explicit ByteSet(Predicate is_member) {
    for (std::size_t byte = 0; byte < members_.size(); ++byte) {
      members_[byte] = is_member(static_cast<unsigned char>(byte));
    }
  }

  constexpr bool any_in(std::string_view text) const {
    return std::ranges::any_of(text, [this](char byte) { return members_[static_cast<unsigned char>(byte)]; });
  }

 private:
  std::array<bool, 256> members_{};
};

}  // namespace flow::formats
