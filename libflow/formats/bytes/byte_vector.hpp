#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace flow::formats {

/// As wide as every x86-64 and Arm64 processor compares at once.
using ByteVector = signed char __attribute__((vector_size(16)));

/// A bit for each of the 16 bytes at `at`, set where `test` holds. That is given them as a `ByteVector`.
[[gnu::always_inline]] inline std::uint64_t bytes_where(const char* at, auto test) {
  static_assert(std::endian::native == std::endian::little);
  ByteVector bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  const auto matches = test(bytes);
#ifdef __SSE2__
  using Chars = char __attribute__((vector_size(16)));
  return static_cast<std::uint64_t>(__builtin_ia32_pmovmskb128(std::bit_cast<Chars>(matches)));
#else
  // The product gathers the top bit of each byte in its own top byte.
  const auto gather = [](std::uint64_t word) { return (word & 0x8080'8080'8080'8080) * 0x0002'0408'1020'4081 >> 56; };
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(matches);
  return gather(low) | gather(high) << 8;
#endif
}

}  // namespace flow::formats
