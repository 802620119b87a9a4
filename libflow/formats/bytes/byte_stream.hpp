#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace flow::formats {

/// Bytes that can only be read in order.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  /// Fills `buffer` and returns the bytes read, which are fewer only at the end. Throws an `Error` if they are damaged.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

/// Whether a file that starts so is compressed with gzip or zstd.
bool is_compressed(std::string_view start);
/// `start` is how `packed` starts, and `path` is for messages.
std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> packed, std::string_view start,
                                         const std::string& path);
/// Throws an `Error` unless iconv knows the encoding.
std::unique_ptr<ByteStream> in_utf8(std::unique_ptr<ByteStream> text, const std::string& encoding,
                                    const std::string& path);

}  // namespace flow::formats
