#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <random>

#include "libflow/platform/environment.hpp"

namespace flow {

/// Every choice of a simulation. It avoids the standard distributions, whose results differ between libraries.
class Dice final : public Random {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t next() override { return engine_(); }

  bool one_in(std::uint64_t times) { return next() % times == 0; }

  /// Both ends are included.
  template <std::integral Number>
  Number between(Number least, Number most) {
    return least + static_cast<Number>(next() % (static_cast<std::uint64_t>(most - least) + 1));
  }

  /// Each doubling from `least`, which is above 0, is as likely as any other.
  std::uint64_t scale(std::uint64_t least, std::uint64_t most) {
    const std::uint64_t from = least << between<std::uint64_t>(0, std::bit_width(most / least) - 1);
    return between(from, std::min(2 * from - 1, most));
  }

  std::chrono::nanoseconds scale(std::chrono::nanoseconds least, std::chrono::nanoseconds most) {
    return std::chrono::nanoseconds(scale(least.count(), most.count()));
  }

  std::chrono::nanoseconds up_to(std::chrono::nanoseconds most) {
    return std::chrono::nanoseconds(between<std::int64_t>(0, most.count()));
  }

  auto pick(const auto& choices) { return choices[next() % std::size(choices)]; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace flow
