#include "libflow/time/disorder_histogram.hpp"

#include <algorithm>
#include <cmath>

namespace flow {

void DisorderHistogram::add(Duration lag, std::uint64_t records) {
  const std::uint32_t bucket = buckets_.bucket_of(lag);
  if (bucket >= counts_.size()) counts_.resize(bucket + 1);
  counts_[bucket] += records;
  records_ += records;
  highest_ = std::max(highest_, lag);
}

DisorderHistogram& DisorderHistogram::operator+=(const DisorderHistogram& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (std::size_t bucket = 0; bucket < other.counts_.size(); ++bucket) counts_[bucket] += other.counts_[bucket];
  records_ += other.records_;
  highest_ = std::max(highest_, other.highest_);
  return *this;
}

Duration DisorderHistogram::quantile(double share) const {
  const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(records_)));
  std::uint64_t seen = 0;
  for (std::uint32_t bucket = 0; bucket < counts_.size(); ++bucket) {
    seen += counts_[bucket];
    if (seen >= rank) return std::min(buckets_.highest_in(bucket), highest_);
  }
  return highest_;
}

}  // namespace flow
