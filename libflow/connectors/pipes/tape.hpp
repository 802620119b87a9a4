#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "libflow/connectors/piped_source.hpp"
#include "libflow/platform/file_system.hpp"

namespace flow {

/// Records an inflow, so that it reads like a file that grows. It keeps the first bytes, which hold any header, and the
/// latest, which a restart within this process needs. For one thread at a time.
class Tape final : public InputFile {
 public:
  static constexpr std::uint64_t most_kept_bytes = std::uint64_t{64} << 20;

  /// `session` tells it from the tapes of other processes.
  Tape(std::unique_ptr<Inflow> inflow, std::uint64_t session) : inflow_(std::move(inflow)), session_(session) {}

  /// Records what has come. Returns whether anything has, or the end.
  bool record();
  void discard_before(std::uint64_t offset);

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override;
  /// Of a byte that is kept.
  std::uint64_t line_at(std::uint64_t offset);

  std::uint64_t session() const { return session_; }
  std::string_view head() const { return head_; }
  std::uint64_t kept_from() const { return pieces_.empty() ? size_ : pieces_.front().offset; }
  std::uint64_t size() const { return size_; }
  bool ended() const { return ended_; }

 private:
  struct Piece {
    std::uint64_t offset;
    /// Of its first byte.
    std::uint64_t line;
    std::string bytes;
  };

  std::deque<Piece>::const_iterator piece_at(std::uint64_t offset) const;

  std::unique_ptr<Inflow> inflow_;
  std::uint64_t session_;
  std::string head_;
  std::deque<Piece> pieces_;
  std::string incoming_;
  std::uint64_t size_ = 0;
  std::uint64_t line_ = 1;
  bool flowing_ = false;
  bool ended_ = false;
};

}  // namespace flow
