#pragma once

#include <cstdint>
#include <optional>

#include "messages/ids.hpp"

namespace flow {

/// Where in the job's input a record came from, so that a failure in any later operator can name the file and line.
/// Every record carries one, hence the packing; a place too large to pack is unknown.
class Origin {
 public:
  constexpr Origin() = default;
  constexpr Origin(SplitId split, std::uint64_t offset) {
    const auto number = static_cast<std::uint64_t>(split);
    if (number >> (64 - offset_bits) == 0 && offset >> offset_bits == 0) packed_ = number << offset_bits | offset;
  }

  constexpr bool known() const { return split() != SplitId{}; }
  constexpr SplitId split() const { return static_cast<SplitId>(packed_ >> offset_bits); }
  constexpr std::uint64_t offset() const { return packed_ & ((std::uint64_t{1} << offset_bits) - 1); }

 private:
  static constexpr int offset_bits = 40;
  std::uint64_t packed_ = 0;
};

/// Whether trying again could help.
enum class Fault : std::uint8_t {
  /// flow has found something wrong with the job or its input.
  certain,
  /// User code has thrown, and may not do so again.
  doubtful,
  outage,
};

/// Where a failure lies.
struct Blame {
  /// The record that was being handled.
  Origin origin;
  /// Set if the code belongs to the next operator, as a key selector does.
  std::optional<VertexId> receiver = {};
  Fault fault = Fault::certain;
};

}  // namespace flow
