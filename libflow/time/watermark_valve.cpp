#include "libflow/time/watermark_valve.hpp"

#include <algorithm>
#include <utility>

namespace flow {

WatermarkValve::WatermarkValve(std::size_t channels) : channels_(channels), active_(channels), unfinished_(channels) {}

void WatermarkValve::restore(Timestamp watermark) {
  merged_ = watermark;
  for (Channel& channel : channels_) channel.watermark = watermark;
}

std::optional<Timestamp> WatermarkValve::advance(std::size_t channel, Timestamp watermark) {
  Channel& input = channels_[channel];
  if (input.status >= Status::idle || watermark <= input.watermark) return std::nullopt;
  input.watermark = watermark;
  if (watermark >= merged_) input.status = Status::aligned;
  return offer_lowest_aligned();
}

std::optional<Timestamp> WatermarkValve::set_idle(std::size_t channel) {
  Channel& input = channels_[channel];
  if (input.status >= Status::idle) return std::nullopt;
  input.status = Status::idle;
  --active_;
  if (input.watermark != merged_) return std::nullopt;
  return idle() ? offer_highest_unfinished() : offer_lowest_aligned();
}

void WatermarkValve::set_active(std::size_t channel) {
  Channel& input = channels_[channel];
  if (input.status != Status::idle) return;
  input.status = input.watermark >= merged_ ? Status::aligned : Status::catching_up;
  ++active_;
}

std::optional<Timestamp> WatermarkValve::finish(std::size_t channel) {
  const Status before = std::exchange(channels_[channel].status, Status::finished);
  if (before == Status::finished) return std::nullopt;
  if (before != Status::idle) --active_;
  --unfinished_;
  return idle() ? offer_highest_unfinished() : offer_lowest_aligned();
}

std::optional<Timestamp> WatermarkValve::offer_lowest_aligned() {
  const auto aligned = [this](std::size_t channel) { return channels_[channel].status == Status::aligned; };
  if (aligned(laggard_) && channels_[laggard_].watermark <= merged_) return std::nullopt;
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    if (aligned(channel) && (!aligned(laggard_) || channels_[channel].watermark < channels_[laggard_].watermark)) {
      laggard_ = channel;
    }
  }
  return aligned(laggard_) ? offer(channels_[laggard_].watermark) : std::nullopt;
}

std::optional<Timestamp> WatermarkValve::offer_highest_unfinished() {
  Timestamp highest = Timestamp::min();
  for (const Channel& input : channels_) {
    if (input.status != Status::finished) highest = std::max(highest, input.watermark);
  }
  return offer(highest);
}

std::optional<Timestamp> WatermarkValve::offer(Timestamp watermark) {
  if (watermark <= merged_) return std::nullopt;
  return merged_ = watermark;
}

}  // namespace flow
