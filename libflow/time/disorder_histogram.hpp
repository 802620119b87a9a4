#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libflow/time/lag_buckets.hpp"

namespace flow {

/// Counts records by how far they were out of order, in memory that grows with the logarithm of the highest lag.
class DisorderHistogram {
 public:
  explicit DisorderHistogram(LagBuckets buckets = {}) : buckets_(buckets) {}

  void add(Duration lag, std::uint64_t records = 1);
  /// The other must have the same buckets.
  DisorderHistogram& operator+=(const DisorderHistogram& other);

  std::uint64_t records() const { return records_; }
  Duration highest() const { return highest_; }
  /// The least lag that `share` of the records do not exceed, rounded up to the end of its bucket.
  Duration quantile(double share) const;

  LagBuckets buckets() const { return buckets_; }
  /// For each bucket up to the last that has any.
  std::span<const std::uint64_t> counts() const { return counts_; }

 private:
  LagBuckets buckets_;
  std::vector<std::uint64_t> counts_;
  std::uint64_t records_ = 0;
  Duration highest_{};
};

}  // namespace flow
