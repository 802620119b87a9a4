#include "libflow/formats/bytes/open_file.hpp"

#include <algorithm>
#include <vector>

#include "libflow/formats/bytes/byte_stream.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

constexpr std::size_t chunk_bytes = 64 << 10;

class FileStream final : public ByteStream {
 public:
  explicit FileStream(InputFile& file) : file_(file) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = file_.read_at(offset_, buffer);
    offset_ += count;
    return count;
  }

 private:
  InputFile& file_;
  std::uint64_t offset_ = 0;
};

/// Reads at any offset of a stream. It keeps a few readings open, since the rows and the count of their lines each move
/// forward at their own pace.
class StreamedFile final : public InputFile {
 public:
  explicit StreamedFile(std::function<std::unique_ptr<ByteStream>()> start) : start_(std::move(start)) {}

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    Reading reading = take_nearest(offset);
    for (std::string skipped; reading.offset < offset; reading.offset += skipped.size()) {
      skipped.resize(std::min<std::uint64_t>(chunk_bytes, offset - reading.offset));
      if (reading.stream->read(skipped) < skipped.size()) return 0;
    }
    const std::size_t count = reading.stream->read(buffer);
    reading.offset += count;
    if (readings_.size() == most_readings) readings_.erase(readings_.begin());
    // One that has ended could not see the file grow.
    if (count == buffer.size()) readings_.push_back(std::move(reading));
    return count;
  }

 private:
  static constexpr std::size_t most_readings = 3;

  struct Reading {
    std::unique_ptr<ByteStream> stream;
    std::uint64_t offset = 0;
  };

  Reading take_nearest(std::uint64_t offset) {
    // The distance from one that is past the offset wraps around.
    const auto nearest =
        std::ranges::min_element(readings_, {}, [&](const Reading& each) { return offset - each.offset; });
    if (nearest == readings_.end() || nearest->offset > offset) return {start_()};
    Reading reading = std::move(*nearest);
    readings_.erase(nearest);
    return reading;
  }

  std::function<std::unique_ptr<ByteStream>()> start_;
  /// Least recently used first.
  std::vector<Reading> readings_;
};

}  // namespace

OpenFile::OpenFile(FileSystem& files, const std::string& path, const std::string& encoding)
    : path(path), bytes(files.open(path)) {
  std::string start(4, '\0');
  start.resize(bytes->read_at(0, start));
  const bool recoded = !encoding.empty() && !equal_ignoring_case(encoding, "UTF-8");
  plain = !is_compressed(start) && !recoded;
  if (plain) return;
  bytes = std::make_shared<StreamedFile>([=, file = bytes] {
    std::unique_ptr<ByteStream> stream = std::make_unique<FileStream>(*file);
    if (is_compressed(start)) stream = decompressed(std::move(stream), start, path);
    return recoded ? in_utf8(std::move(stream), encoding, path) : std::move(stream);
  });
}

bool OpenFile::has_byte_at(std::uint64_t offset) const {
  char byte = 0;
  return bytes->read_at(offset, {&byte, 1}) == 1;
}

std::uint64_t OpenFile::measure() const {
  std::string chunk(chunk_bytes, '\0');
  for (std::uint64_t size = 0;; size += chunk.size()) {
    if (const std::size_t count = bytes->read_at(size, chunk); count < chunk.size()) return size + count;
  }
}

}  // namespace flow::formats
