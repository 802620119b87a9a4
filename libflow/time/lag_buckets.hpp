#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "messages/timestamp.hpp"

namespace flow {

/// Buckets that grow with the lag, as floating-point numbers do: each is an exponent and the lag's leading bits.
struct LagBuckets {
  /// A power of two. A bucket's highest lag exceeds its lowest by less than one part in this many.
  std::uint32_t per_doubling = 8;

  constexpr std::uint32_t bucket_of(Duration lag) const {
    const auto millis = static_cast<std::uint64_t>(lag.count());
    const auto exponent = static_cast<std::uint32_t>(std::bit_width(millis >> std::bit_width(per_doubling)));
    return exponent * per_doubling + static_cast<std::uint32_t>(millis >> exponent);
  }

  constexpr Duration highest_in(std::uint32_t bucket) const {
    const std::uint32_t exponent = std::max(bucket / per_doubling, 1U) - 1;
    const std::uint64_t leading_bits = bucket - exponent * per_doubling;
    return Duration(((leading_bits + 1) << exponent) - 1);
  }
};

}  // namespace flow
