#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/csv/row_scanner.hpp"

namespace flow::formats {

/// Steps through the separators, line ends and quotes of bytes in a `FileWindow`. It compares a block at a time, so
/// finding one cell's end does not wait for the last one's.
class MarkFinder {
 public:
  MarkFinder(std::string_view bytes, CsvDialect dialect) : end_(bytes.end()), dialect_(dialect) { load(bytes.begin()); }

  /// The end, once there are no more.
  const char* next() {
    while (marks_ == 0) {
      if (block_ + block_bytes >= end_) return end_;
      load(block_ + block_bytes);
    }
    const char* mark = block_ + std::countr_zero(marks_);
    marks_ &= marks_ - 1;
    return std::min(mark, end_);
  }

 private:
  using Bytes = char __attribute__((vector_size(16)));
  static constexpr std::size_t block_bytes = 32;
  static_assert(block_bytes <= FileWindow::padding && std::endian::native == std::endian::little);

  void load(const char* at) {
    block_ = at;
    marks_ = 0;
    for (std::size_t i = 0; i < block_bytes; i += sizeof(Bytes)) marks_ |= marks_in(at + i) << i;
  }

  /// A bit for each of the 16 bytes at `at`.
  std::uint64_t marks_in(const char* at) const {
    Bytes bytes;
    std::memcpy(&bytes, at, sizeof bytes);
    const auto matches = (bytes == dialect_.separator) | (bytes == dialect_.line_end) | (bytes == dialect_.quote);
#ifdef __SSE2__
    return static_cast<std::uint64_t>(__builtin_ia32_pmovmskb128(std::bit_cast<Bytes>(matches)));
#else
    // The product gathers the top bit of each byte in its own top byte.
    const auto gather = [](std::uint64_t word) { return (word & 0x8080'8080'8080'8080) * 0x0002'0408'1020'4081 >> 56; };
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(matches);
    return gather(low) | gather(high) << 8;
#endif
  }

  const char* block_ = nullptr;
  std::uint64_t marks_ = 0;
  const char* end_;
  CsvDialect dialect_;
};

}  // namespace flow::formats
