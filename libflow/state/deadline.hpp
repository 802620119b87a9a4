#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

#include "messages/timestamp.hpp"

namespace flow {

/// A time at which something is due, or *never*, which comes after even `Timestamp::max()`.
/// It fits in one word, at the price that `Timestamp::min()` counts as a millisecond later.
class Deadline {
 public:
  constexpr Deadline() = default;
  constexpr Deadline(Timestamp time)
      : rank_(static_cast<std::uint64_t>(std::max(time.millis(), first)) - static_cast<std::uint64_t>(first)) {}

  constexpr explicit operator bool() const { return *this != Deadline(); }
  constexpr Timestamp time() const {
    return Timestamp::from_millis(static_cast<std::int64_t>(rank_ + static_cast<std::uint64_t>(first)));
  }

  friend constexpr auto operator<=>(Deadline, Deadline) = default;
  friend constexpr Deadline earlier(Deadline one, Deadline other) { return one < other ? one : other; }

 private:
  static constexpr std::int64_t first = Timestamp::min().millis() + 1;

  std::uint64_t rank_ = ~std::uint64_t{0};
};

inline constexpr Deadline never;

}  // namespace flow
