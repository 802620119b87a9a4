#include "libflow/advice/recommendation.hpp"

#include <array>

namespace flow::advice {
namespace {

using namespace std::chrono_literals;

/// Whether a tenth of the records lag by much of the time that the input covers.
bool is_unordered(const Disorder& disorder) {
  const Duration lag = disorder.lags.quantile(0.9);
  // A few records from a few seconds look so whenever they are out of order at all.
  const bool is_telling = disorder.lags.records() >= 1000 || lag >= 1min;
  return is_telling && lag > disorder.advance / 3;
}

/// A delay is worth its wait if it is at most `factor` times the one that serves 95%, or else `harmless`.
struct Goal {
  /// One record in this many may stay behind.
  std::uint64_t all_but_one_in;
  int factor;
  Duration harmless;
};

constexpr std::array<Goal, 3> goals = {{{UINT64_MAX, 4, 1s}, {1000, 4, 1s}, {100, 10, 1min}}};

Duration worthwhile_delay(const Disorder& disorder, Duration usual) {
  for (const Goal& goal : goals) {
    const Duration delay = disorder.behind.least_leaving(disorder.lags.records() / goal.all_but_one_in);
    if (delay / goal.factor <= usual || delay <= goal.harmless) return delay;
  }
  return usual;
}

}  // namespace

Recommendation recommend(const Disorder& disorder) {
  const Duration usual = disorder.behind.least_leaving(disorder.lags.records() / 20);
  if (usual == Duration::max() || is_unordered(disorder)) return {};
  const Duration delay = worthwhile_delay(disorder, usual);
  // Windows are not kept for the sake of times that are plainly wrong, such as a zero for a missing one.
  const Duration longest_lateness = std::max<Duration>(24h, 10 * std::min<Duration>(delay, 24h * 365));
  const Duration reach = disorder.behind.least_leaving(disorder.behind.beyond(longest_lateness));
  return {delay, reach > delay ? reach : 0ms};
}

}  // namespace flow::advice
