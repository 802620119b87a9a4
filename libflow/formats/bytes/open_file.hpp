#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "libflow/platform/file_system.hpp"

namespace flow::formats {

/// The text of a file, with its path for messages. Offsets count bytes after decompression and recoding.
struct OpenFile {
  /// An empty `encoding` is UTF-8.
  OpenFile(FileSystem& files, const std::string& path, const std::string& encoding = {});
  OpenFile(std::string path, std::shared_ptr<InputFile> bytes) : path(std::move(path)), bytes(std::move(bytes)) {}

  bool has_byte_at(std::uint64_t offset) const;
  /// Reads the whole text.
  std::uint64_t measure() const;

  std::string path;
  std::shared_ptr<InputFile> bytes;
  /// Whether the text is the file's own bytes. If not, its size is unknown, and reading from an offset costs as much as
  /// reading up to there.
  bool plain = true;
  /// For a text that keeps only its latest bytes: the line of the one at an offset.
  std::function<std::uint64_t(std::uint64_t)> line_at = {};
};

}  // namespace flow::formats
