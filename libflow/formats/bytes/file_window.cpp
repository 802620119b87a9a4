#include "libflow/formats/bytes/file_window.hpp"

#include <cstring>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow::formats {

void FileWindow::update_hash() {
  if (hash_ != nullptr && hashed_up_to_ != bytes_.data()) hash_->add({hashed_up_to_, bytes_.begin()});
  hashed_up_to_ = bytes_.data();
}

void FileWindow::extend() {
  update_hash();
  // Small enough to stay in a core's cache between being copied in and being parsed.
  constexpr std::size_t chunk_bytes = std::size_t{128} << 10;
  const std::size_t kept = bytes_.size();
  const std::size_t room = max_record_bytes - std::min(kept, max_record_bytes);
  const std::size_t wanted = std::min<std::uint64_t>(std::max(chunk_bytes, std::min(kept, room)), end_ - read_up_to_);
  if (kept > 0) std::memmove(buffer_.data(), bytes_.data(), kept);
  buffer_.resize(std::max(buffer_.size(), kept + wanted + padding));

  const std::size_t count = file_->bytes->read_at(read_up_to_, {&buffer_[kept], wanted});
  read_up_to_ += count;
  bytes_ = {buffer_.data(), kept + count};
  hashed_up_to_ = bytes_.data();
  std::fill_n(&buffer_[bytes_.size()], padding, ' ');

  if (count == wanted) return;
  if (end_ != end_of_file) {
    throw Error(
        fmt::format("{} has shrunk since the job listed it, when it had at least {} bytes\n"
                    "  Put the file back as it was, or start again with --fresh.",
                    file_->path, end_));
  }
  end_ = read_up_to_;
}

}  // namespace flow::formats
