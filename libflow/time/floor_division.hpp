#pragma once

// Division that rounds down, as times before 1970 need it. The divisor is positive.

#include <cstdint>

namespace flow {

constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t floor_mod(std::int64_t value, std::int64_t divisor) {
  return value % divisor + (value % divisor < 0 ? divisor : 0);
}

}  // namespace flow
