#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace flow::formats {

/// The value of four to eight digits, without a loop whose length the processor would have to guess.
inline std::optional<std::uint32_t> four_to_eight_digits(std::string_view text) {
  static_assert(std::endian::native == std::endian::little);
  const auto four_at = [&](std::size_t position) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, &text[position], sizeof bytes);
    return std::uint64_t{bytes ^ 0x3030'3030};
  };
  // The two halves may overlap. One digit a byte, with zeros in front.
  std::uint64_t word = four_at(0) << 8 * (8 - text.size()) | four_at(text.size() - 4) << 32;
  if ((((word + 0x0606'0606'0606'0606) | word) & 0xF0F0'F0F0'F0F0'F0F0) != 0) return std::nullopt;
  word = (word * 10 + (word >> 8)) & 0x00FF'00FF'00FF'00FF;
  word = (word * 100 + (word >> 16)) & 0x0000'FFFF'0000'FFFF;
  return static_cast<std::uint32_t>(word * 10'000 + (word >> 32));
}

}  // namespace flow::formats
