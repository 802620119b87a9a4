#include "libflow/time/lag_histogram.hpp"

#include <numeric>

#include "libflow/time/lag_buckets.hpp"

namespace flow {
namespace {

/// Leaves room for a record to be halved many times before it is forgotten.
constexpr std::uint64_t record_weight = 1 << 16;
constexpr LagBuckets buckets{8};

}  // namespace

Duration LagHistogram::add(Duration lag, double share) {
  const std::uint32_t bucket = buckets.bucket_of(lag);
  if (bucket >= weights.size()) weights.resize(bucket + 1);
  weights[bucket] += record_weight;
  total += record_weight;
  if (bucket > cursor) above_cursor += record_weight;

  const auto allowed = static_cast<std::uint64_t>(static_cast<double>(total) * (1 - share));
  while (above_cursor > allowed) above_cursor -= weights[++cursor];
  while (cursor > 0 && above_cursor + weights[cursor] <= allowed) above_cursor += weights[cursor--];
  return buckets.highest_in(cursor);
}

void LagHistogram::decay() {
  if (weights.empty()) return;
  for (std::uint64_t& weight : weights) weight /= 2;
  total = std::reduce(weights.begin(), weights.end());
  above_cursor = std::reduce(weights.begin() + cursor + 1, weights.end());
}

}  // namespace flow
