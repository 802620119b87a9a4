#include "actors/web/job_figures.hpp"

#include <algorithm>
#include <map>

#include "libflow/time/lag_buckets.hpp"

namespace flow {

std::optional<Duration> skew_of(const VertexDetails& vertex) {
  Timestamp lowest = Timestamp::max();
  Timestamp highest = Timestamp::min();
  for (const SubtaskDetails& subtask : vertex.subtasks) {
    if (!subtask.metrics.input) continue;
    for (const SplitMetrics& split : subtask.metrics.input->splits) {
      if (split.idle || !is_real(split.watermark)) continue;
      lowest = std::min(lowest, split.watermark);
      highest = std::max(highest, split.watermark);
    }
  }
  return lowest <= highest ? std::optional(highest - lowest) : std::nullopt;
}

std::vector<DisorderRange> disorder_of(std::span<const SubtaskDetails> subtasks) {
  constexpr LagBuckets buckets;
  std::map<std::uint32_t, DisorderRange> by_bucket;
  for (const SubtaskDetails& subtask : subtasks) {
    if (!subtask.metrics.input) continue;
    for (const auto& [up_to, records] : subtask.metrics.input->disorder) {
      const std::uint32_t bucket = buckets.bucket_of(up_to);
      DisorderRange& range = by_bucket[bucket];
      range.from = bucket == 0 ? Duration(0) : buckets.highest_in(bucket - 1) + Duration(1);
      range.up_to = std::max(range.up_to, up_to);
      range.records += records;
    }
  }
  std::vector<DisorderRange> ranges;
  ranges.reserve(by_bucket.size());
  for (const auto& [bucket, range] : by_bucket) ranges.push_back(range);
  return ranges;
}

Rates rates_of(const VertexDetails& vertex) {
  Rates all;
  for (const SubtaskDetails& subtask : vertex.subtasks) {
    all.in += subtask.rates.in;
    all.out += subtask.rates.out;
    all.late += subtask.rates.late;
    all.busy = std::max(all.busy, subtask.rates.busy);
    all.backpressured = std::max(all.backpressured, subtask.rates.backpressured);
  }
  return all;
}

}  // namespace flow
