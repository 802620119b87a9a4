#include "libflow/time/lag_histogram.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace flow {
namespace {

/// Leaves room for a record to be halved many times before it is forgotten.
constexpr std::uint64_t record_weight = 1 << 16;
constexpr std::uint32_t buckets_per_doubling = 8;

/// As in a floating-point number: an exponent, and the lag's leading four bits.
std::uint32_t bucket_of(Duration lag) {
  const auto millis = static_cast<std::uint64_t>(lag.count());
  const auto exponent = static_cast<std::uint32_t>(std::bit_width(millis / buckets_per_doubling / 2));
  return exponent * buckets_per_doubling + static_cast<std::uint32_t>(millis >> exponent);
}

Duration highest_lag_in(std::uint32_t bucket) {
  const std::uint32_t exponent = std::max(bucket / buckets_per_doubling, 1U) - 1;
  const std::uint64_t leading_bits = bucket - exponent * buckets_per_doubling;
  return Duration(((leading_bits + 1) << exponent) - 1);
}

}  // namespace

Duration LagHistogram::add(Duration lag, double share) {
  const std::uint32_t bucket = bucket_of(lag);
  if (bucket >= weights.size()) weights.resize(bucket + 1);
  weights[bucket] += record_weight;
  total += record_weight;
  if (bucket > cursor) above_cursor += record_weight;

  const auto allowed = static_cast<std::uint64_t>(static_cast<double>(total) * (1 - share));
  while (above_cursor > allowed) above_cursor -= weights[++cursor];
  while (cursor > 0 && above_cursor + weights[cursor] <= allowed) above_cursor += weights[cursor--];
  return highest_lag_in(cursor);
}

void LagHistogram::decay() {
  if (weights.empty()) return;
  for (std::uint64_t& weight : weights) weight /= 2;
  total = std::reduce(weights.begin(), weights.end());
  above_cursor = std::reduce(weights.begin() + cursor + 1, weights.end());
}

}  // namespace flow
