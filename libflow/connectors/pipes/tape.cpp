#include "libflow/connectors/pipes/tape.hpp"

#include <algorithm>

namespace flow {
namespace {

constexpr std::size_t head_bytes = 256 << 10;
constexpr std::size_t piece_bytes = 64 << 10;

std::uint64_t lines_in(std::string_view bytes) {
  std::uint64_t lines = 0;
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n', end + 1)) ++lines;
  return lines;
}

}  // namespace

bool Tape::record() {
  if (ended_) return false;
  incoming_.resize(piece_bytes);
  // A sender that has just sent is probably only refilling the pipe, which is quicker than the next poll.
  const std::optional<std::size_t> count = inflow_->read(incoming_, Duration(flowing_ ? 1 : 0));
  flowing_ = count > piece_bytes / 16;
  if (!count) return false;
  ended_ = count == 0;

  const std::string_view bytes(incoming_.data(), *count);
  head_ += bytes.substr(0, head_bytes - head_.size());
  if (pieces_.empty() || pieces_.back().bytes.size() >= piece_bytes / 2) pieces_.push_back({size_, line_, {}});
  pieces_.back().bytes += bytes;
  size_ += bytes.size();
  line_ += lines_in(bytes);
  discard_before(size_ - std::min(size_, most_kept_bytes));
  return true;
}

void Tape::discard_before(std::uint64_t offset) {
  // One more piece stays, for the bytes by which a position is recognized.
  while (pieces_.size() > 2 && pieces_[2].offset <= offset) pieces_.pop_front();
}

std::size_t Tape::read_at(std::uint64_t offset, std::span<char> buffer) {
  std::size_t filled = offset < head_.size() ? head_.copy(buffer.data(), buffer.size(), offset) : 0;
  for (offset += filled; filled < buffer.size() && offset >= kept_from() && offset < size_;) {
    const Piece& piece = *piece_at(offset);
    const std::size_t count = piece.bytes.copy(&buffer[filled], buffer.size() - filled, offset - piece.offset);
    filled += count;
    offset += count;
  }
  return filled;
}

std::uint64_t Tape::line_at(std::uint64_t offset) {
  if (offset <= head_.size()) return 1 + lines_in(head().substr(0, offset));
  const Piece& piece = *piece_at(offset);
  return piece.line + lines_in(std::string_view(piece.bytes).substr(0, offset - piece.offset));
}

std::deque<Tape::Piece>::const_iterator Tape::piece_at(std::uint64_t offset) const {
  return std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset));
}

}  // namespace flow
