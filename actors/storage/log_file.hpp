#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace flow {

/// A log that keeps its newest part: once the file is full, it replaces `NAME.1`. A log that cannot be written stops
/// nothing.
class LogFile {
 public:
  static constexpr std::uintmax_t full_bytes = 4 << 20;

  explicit LogFile(std::filesystem::path path) : path_(std::move(path)) {}

  void append(std::string_view text) const;
  std::string read() const;
  void remove() const;

 private:
  std::filesystem::path older() const { return path_.string() + ".1"; }

  std::filesystem::path path_;
};

/// The text as a line, after the present time in UTC.
std::string log_line(std::string_view text);

}  // namespace flow
