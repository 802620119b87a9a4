#include "libflow/metrics/split_meter.hpp"

#include <algorithm>
#include <utility>

namespace flow {
namespace {

/// After n times this many records, one batch in n is sampled.
constexpr std::uint64_t records_per_thinning = 1 << 15;
/// A prime, so that it does not keep step with a pattern in the input.
constexpr std::uint64_t thinnest = 509;

}  // namespace

SplitMeter::SplitMeter(std::string name, const Stamper* stamper, Timestamp now)
    : stamper_(stamper), metrics_{.name = std::move(name)}, last_life_(now), last_look_(now), last_rise_(now) {}

void SplitMeter::observe(const Batch& batch, std::uint32_t from, Timestamp now) {
  if (from == batch.size()) return;
  metrics_.records += batch.size() - from;
  if (stamper_ == nullptr) return;

  const Timestamp highest_before = metrics_.highest_time;
  metrics_.latest_time = batch.time_at(batch.size() - 1);
  if (++batches_since_sample_ >= std::min(metrics_.records / records_per_thinning, thinnest))
    sample(batch, from, std::exchange(batches_since_sample_, 0));
  metrics_.highest_time = stamper_->highest().value_or(std::max(metrics_.highest_time, metrics_.latest_time));
  if (metrics_.highest_time > highest_before) last_rise_ = now;
  metrics_.still_for = now - last_rise_;
}

void SplitMeter::sample(const Batch& batch, std::uint32_t from, std::uint64_t weight) {
  // A time above this was not trusted, and puts no other out of order.
  const Timestamp trusted = stamper_->highest().value_or(Timestamp::max());
  Timestamp& highest = metrics_.highest_time;
  for (std::uint32_t position = from; position < batch.size(); ++position) {
    const Timestamp time = batch.time_at(position);
    if (time <= trusted) highest = std::max(highest, time);
    disorder_.add(std::max(highest, time) - time, weight);
  }
}

SplitMetrics SplitMeter::read() const {
  SplitMetrics metrics = metrics_;
  metrics.disorder_p99 = disorder_.quantile(0.99);
  metrics.silent_for = last_look_ - last_life_;
  return metrics;
}

void InputMeter::add(const SplitMeter& split) {
  disorder_ += split.disorder_;
  const Stamper* stamper = split.stamper_;
  if (stamper != nullptr && stamper->highest() && stamper->watermark() != Timestamp::min())
    delay_ = std::max(stamper->delay(), Duration(0));
}

void InputMeter::add_ended(const SplitMeter& split) {
  add(split);
  const SplitMetrics& part = split.metrics_;
  if (part.records == 0) return;
  SplitMetrics& all = ended_ ? *ended_ : ended_.emplace();
  if (part.highest_time > all.highest_time) last_rise_ = split.last_rise_;
  all.records += part.records;
  all.highest_time = std::max(all.highest_time, part.highest_time);
  all.latest_time = part.latest_time;
  all.still_for = split.last_life_ - last_rise_;
}

InputMetrics InputMeter::read(const WatermarkSettings& settings, const Options& options) const {
  InputMetrics input{.has_watermarks = settings.active(options),
                     .delay = delay_,
                     .idle_after = settings.idle_after,
                     .follow_clock_after = settings.follow_clock_after,
                     .ended = ended_};
  for (std::uint32_t bucket = 0; const std::uint64_t records : disorder_.counts()) {
    if (records > 0) input.disorder.push_back({disorder_.buckets().highest_in(bucket), records});
    ++bucket;
  }
  return input;
}

}  // namespace flow
