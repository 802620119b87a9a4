#include "libflow/formats/bytes/byte_stream.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <iconv.h>
#include <vector>
#include <zlib.h>
#include <zstd.h>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow::formats {
namespace {

constexpr std::string_view gzip_start = "\x1F\x8B";
constexpr std::string_view zstd_start = "\x28\xB5\x2F\xFD";
/// The frame that pzstd puts first.
constexpr std::string_view zstd_skippable_start = "\x50\x2A\x4D\x18";

/// Turns one stream into another, through a codec that works on a buffer at a time.
class Filter : public ByteStream {
 public:
  Filter(std::unique_ptr<ByteStream> source, std::string path) : source_(std::move(source)), path_(std::move(path)) {}
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;

  std::size_t read(std::span<char> buffer) final {
    const std::size_t wanted = buffer.size();
    while (!buffer.empty() && (!output_.empty() || convert_more())) {
      const std::size_t count = std::min(buffer.size(), output_.size());
      std::ranges::copy(output_.first(count), buffer.begin());
      output_ = output_.subspan(count);
      buffer = buffer.subspan(count);
    }
    return wanted - buffer.size();
  }

 protected:
  /// Moves the starts of both past what it has taken and made. Returns whether the input could end there.
  virtual bool convert(std::span<char>& input, std::span<char>& room) = 0;

  [[noreturn]] void refuse(std::string_view problem, std::string_view advice) const {
    throw Error(fmt::format("{} {}\n  {}", path_, problem, advice));
  }
  [[noreturn]] void refuse_damaged(std::string_view sign) const {
    refuse(fmt::format("is damaged: {}", sign), "Put a whole copy in its place, and run the same command to resume.");
  }

 private:
  static constexpr std::size_t buffer_bytes = 64 << 10;

  bool convert_more() {
    for (;;) {
      std::span<char> room = made_;
      const std::size_t offered = input_.size();
      const bool whole = convert(input_, room);
      output_ = std::span(made_).first(made_.size() - room.size());
      if (!output_.empty() || input_.size() < offered) could_end_ = whole;
      if (!output_.empty()) return true;
      if (input_.size() < offered || refill()) continue;
      if (!could_end_ || !input_.empty()) refuse_damaged("it ends too early");
      return false;
    }
  }

  bool refill() {
    const auto kept = static_cast<std::size_t>(std::ranges::copy(input_, taken_.begin()).out - taken_.begin());
    const std::size_t count = source_->read(std::span(taken_).subspan(kept));
    input_ = std::span(taken_).first(kept + count);
    return count > 0;
  }

  std::unique_ptr<ByteStream> source_;
  std::string path_;
  std::vector<char> taken_ = std::vector<char>(buffer_bytes);
  std::vector<char> made_ = std::vector<char>(buffer_bytes);
  std::span<char> input_ = std::span(taken_).first(0);
  std::span<char> output_;
  bool could_end_ = true;
};

class Gzip final : public Filter {
 public:
  Gzip(std::unique_ptr<ByteStream> source, std::string path) : Filter(std::move(source), std::move(path)) {
    constexpr int with_gzip_header = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&zlib_); }

 private:
  bool convert(std::span<char>& input, std::span<char>& room) override {
    zlib_.next_in = reinterpret_cast<Bytef*>(input.data());
    zlib_.avail_in = static_cast<uInt>(input.size());
    zlib_.next_out = reinterpret_cast<Bytef*>(room.data());
    zlib_.avail_out = static_cast<uInt>(room.size());
    const int result = inflate(&zlib_, Z_NO_FLUSH);
    if (result < 0 && result != Z_BUF_ERROR) refuse_damaged(zlib_.msg != nullptr ? zlib_.msg : zError(result));
    input = input.last(zlib_.avail_in);
    room = room.last(zlib_.avail_out);
    // Another member may follow, as after `cat a.gz b.gz`.
    if (result == Z_STREAM_END) inflateReset(&zlib_);
    return result == Z_STREAM_END;
  }

  z_stream zlib_{};
};

class Zstd final : public Filter {
 public:
  using Filter::Filter;

 private:
  bool convert(std::span<char>& input, std::span<char>& room) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const std::size_t result = ZSTD_decompressStream(zstd_.get(), &out, &in);
    if (ZSTD_isError(result) != 0) refuse_damaged(ZSTD_getErrorName(result));
    input = input.subspan(in.pos);
    room = room.subspan(out.pos);
    return result == 0;
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Recoder final : public Filter {
 public:
  Recoder(std::unique_ptr<ByteStream> source, const std::string& encoding, std::string path)
      : Filter(std::move(source), std::move(path)), encoding_(encoding), iconv_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(iconv_) != -1) return;
    throw Error(
        fmt::format("\"{}\" is not an encoding\n  Give one that `iconv -l` lists, such as windows-1252.", encoding));
  }
  ~Recoder() override { iconv_close(iconv_); }

 private:
  bool convert(std::span<char>& input, std::span<char>& room) override {
    char* from = input.data();
    char* to = room.data();
    std::size_t left = input.size();
    std::size_t free = room.size();
    const bool invalid = iconv(iconv_, &from, &left, &to, &free) == SIZE_MAX && errno == EILSEQ;
    line_ += std::count(room.data(), to, '\n');
    if (invalid && free == room.size()) {
      refuse(fmt::format("is not {} on line {}", encoding_, line_),
             "Give .encoding(...) the one that it was saved in.");
    }
    input = input.last(left);
    room = room.last(free);
    return true;
  }

  std::string encoding_;
  iconv_t iconv_;
  std::int64_t line_ = 1;
};

}  // namespace

bool is_compressed(std::string_view start) {
  return start.starts_with(gzip_start) || start.starts_with(zstd_start) || start.starts_with(zstd_skippable_start);
}

std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> packed, std::string_view start,
                                         const std::string& path) {
  if (start.starts_with(gzip_start)) return std::make_unique<Gzip>(std::move(packed), path);
  return std::make_unique<Zstd>(std::move(packed), path);
}

std::unique_ptr<ByteStream> in_utf8(std::unique_ptr<ByteStream> text, const std::string& encoding,
                                    const std::string& path) {
  return std::make_unique<Recoder>(std::move(text), encoding, path);
}

}  // namespace flow::formats
