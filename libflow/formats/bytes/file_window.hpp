#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/bytes/open_file.hpp"
#include "libflow/formats/bytes/running_hash.hpp"
#include "libflow/formats/limits.hpp"

namespace flow::formats {

/// A buffer that slides forward over a range of a file. Views into it last until it is next extended.
class FileWindow {
 public:
  /// Spaces that follow `bytes()`, so that parsers can load whole words and vectors.
  static constexpr std::size_t padding = 64;
  /// For a range that ends wherever the file does.
  static constexpr std::uint64_t end_of_file = UINT64_MAX;

  FileWindow(const OpenFile& file, std::uint64_t begin, std::uint64_t end)
      : file_(&file), read_up_to_(begin), end_(std::max(begin, end)) {}
  FileWindow(const FileWindow&) = delete;
  FileWindow& operator=(const FileWindow&) = delete;

  /// What has been read but not consumed.
  std::string_view bytes() const { return bytes_; }
  /// Where in the file `bytes()` starts.
  std::uint64_t offset() const { return read_up_to_ - bytes_.size(); }
  bool holds_the_end() const { return read_up_to_ == end_; }
  bool exhausted() const { return bytes_.empty() && holds_the_end(); }

  void consume(std::size_t count) { bytes_.remove_prefix(count); }
  /// Goes back to an offset that it has consumed since it was last extended or hashed.
  void rewind_to(std::uint64_t earlier) { bytes_ = {bytes_.begin() - (offset() - earlier), bytes_.end()}; }
  /// Moves the end of the range. Unless that is `final`, a row is whole only with its line end.
  void grow_to(std::uint64_t end, bool final) {
    end_ = end;
    may_grow_ = !final;
  }
  /// Whether `take_row` gave nothing only because the rest of the row has yet to be written.
  bool awaits_more() const { return may_grow_ && bytes_.size() <= max_record_bytes; }
  /// Reads on, doubling `bytes()` up to the size of the longest record. Throws an `Error` if the file ends within the
  /// range.
  void extend();

  /// From now on, adds what is consumed to `hash`, though only when the window is extended or `update_hash` is called.
  void hash_into(RunningHash& hash) { hash_ = &hash; }
  void update_hash();

  /// Consumes a row and its one-byte line end, and gives the row, or nothing if it is longer than a record may be.
  /// `find_end` gives the position of the line end in the bytes that it is shown, or their size if they have none.
  template <class FindEnd>
  std::optional<std::string_view> take_row(FindEnd find_end) {
    for (;; extend()) {
      const std::size_t length = find_end(bytes_);
      if (length > max_record_bytes) return std::nullopt;
      if (length == bytes_.size()) {
        if (!holds_the_end()) continue;
        if (may_grow_) return std::nullopt;
      }
      const std::string_view row = bytes_.substr(0, length);
      consume(std::min(length + 1, bytes_.size()));
      return row;
    }
  }

  std::optional<std::string_view> take_line(char line_end) {
    return take_row([=](std::string_view bytes) { return std::min(bytes.find(line_end), bytes.size()); });
  }

 private:
  const OpenFile* file_;
  std::uint64_t read_up_to_;
  std::uint64_t end_;
  bool may_grow_ = false;
  std::vector<char> buffer_;
  std::string_view bytes_;
  RunningHash* hash_ = nullptr;
  const char* hashed_up_to_ = nullptr;
};

}  // namespace flow::formats
