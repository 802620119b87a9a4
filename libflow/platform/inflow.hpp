#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "messages/timestamp.hpp"

namespace flow {

/// Bytes that come when their sender likes, and only once. A failure throws an `Error`.
class Inflow {
 public:
  virtual ~Inflow() = default;

  /// Returns how many it put in `buffer`: 0 at the end, and nothing if none have come within `patience`.
  virtual std::optional<std::size_t> read(std::span<char> buffer, Duration patience) = 0;
};

std::unique_ptr<Inflow> open_standard_input();
/// What a TCP server sends. Gives up after a few seconds.
std::unique_ptr<Inflow> connect_to(const std::string& host, std::uint16_t port);

}  // namespace flow
