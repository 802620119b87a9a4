#include "libflow/time/adaptive_disorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

/// The estimate rests on the records beyond the quantile. More would steady it, and fewer would make it quicker.
constexpr double stragglers_per_half_life = 10;
/// Spreads the cost of a decay, which visits every bucket.
constexpr double shortest_half_life = 256;

std::uint64_t half_life_for(double share) {
  const bool is_share = share > 0 && share < 1;
  if (!is_share) {
    throw Error(
        fmt::format("adaptive needs a share above 0 and below 1, not {}\n"
                    "  For 99% of the records on time, say adaptive(0.99).",
                    share));
  }
  return static_cast<std::uint64_t>(std::round(std::max(stragglers_per_half_life / (1 - share), shortest_half_life)));
}

}  // namespace

AdaptiveDisorder::AdaptiveDisorder(double share, Duration least_delay, Duration most_delay)
    : opening_delay(most_delay),
      share_(share),
      least_delay_(require_at_least(Duration(0), least_delay, "adaptive's least delay")),
      most_delay_(require_at_least(least_delay, most_delay, "adaptive's most delay")),
      half_life_(half_life_for(share)) {}

Timestamp AdaptiveDisorder::watermark_after(Timestamp time) {
  highest = std::max(highest, time);
  if (++records_since_decay >= half_life_) {
    records_since_decay = 0;
    lags.decay();
  }
  const Duration needed = lags.add(std::min(highest - time, most_delay_), share_);
  const Duration delay = std::clamp(std::max(needed, opening_caution(time)), least_delay_, most_delay_);
  return highest - delay - Duration(1);
}

// A watermark cannot be taken back, and a split's start misleads in two ways. The first few records are too small a
// sample. And where the stream itself has just begun, no record can yet lag by more than the split's age.
Duration AdaptiveDisorder::opening_caution(Timestamp time) {
  first = first.value_or(time);
  const Duration age = highest - *first;
  const Duration for_small_sample = std::exchange(opening_delay, opening_delay / 4 * 3);
  return age < most_delay_ / 8 ? std::max(for_small_sample, age) : for_small_sample;
}

}  // namespace flow
