#pragma once

#include <cstdint>
#include <string_view>

#include "libflow/formats/bytes/file_window.hpp"

namespace flow::formats {

/// Extends a window at the start of a file until it holds a line end, and gives the byte that ends this file's lines:
/// a line feed, or a carriage return where there is none, as Excel for Mac saves.
char find_line_end(FileWindow& head);

/// Finds line numbers on demand, so that reading good rows never pays for them.
class LineCounter {
 public:
  LineCounter(const OpenFile& file, char line_end) : window_(file, 0, FileWindow::end_of_file), line_end_(line_end) {}

  /// Counts from 1. Each call goes on from the last, so `offset` must not go back.
  std::uint64_t line_at(std::uint64_t offset);

 private:
  FileWindow window_;
  char line_end_;
  std::uint64_t line_ = 1;
};

}  // namespace flow::formats
