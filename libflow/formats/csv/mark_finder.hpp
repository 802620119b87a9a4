#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "libflow/formats/bytes/byte_vector.hpp"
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
  static constexpr std::size_t block_bytes = 32;
  static_assert(block_bytes <= FileWindow::padding);

  void load(const char* at) {
    block_ = at;
    marks_ = 0;
    for (std::size_t i = 0; i < block_bytes; i += sizeof(ByteVector)) marks_ |= marks_in(at + i) << i;
  }

  /// A bit for each of the 16 bytes at `at`.
  std::uint64_t marks_in(const char* at) const {
    return bytes_where(at, [this](ByteVector bytes) {
      const auto is = [bytes](char mark) { return bytes == static_cast<signed char>(mark); };
      return is(dialect_.separator) | is(dialect_.line_end) | is(dialect_.quote);
    });
  }

  const char* block_ = nullptr;
  std::uint64_t marks_ = 0;
  const char* end_;
  CsvDialect dialect_;
};

}  // namespace flow::formats
