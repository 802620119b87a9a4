#include "libflow/runtime/input_gate.hpp"

#include <algorithm>
#include <iterator>

#include "libflow/runtime/task_link.hpp"

namespace flow {
namespace {

/// One batch in this many is simply the oldest, so that a channel whose time stands still starves none.
constexpr std::uint64_t fairness_period = 16;
/// A channel is far ahead if it has sent this much more since a watermark that event time has yet to reach.
constexpr std::size_t allowed_lead_bytes = 1 << 20;

bool is_data(const ChannelEvent& event) {
  return std::holds_alternative<Records>(event) || std::holds_alternative<Watermark>(event);
}

InputGate::Item item_of(std::optional<Timestamp> watermark) {
  if (watermark) return *watermark;
  return InputGate::Nothing{};
}

}  // namespace

InputGate::InputGate(std::vector<ChannelId> channels)
    : channels_(std::move(channels)), valve_(channels_.size()), leads_(channels_.size()), blocked_(channels_.size()) {}

void InputGate::receive(ChannelEvent event) {
  const auto found = std::ranges::lower_bound(channels_, channel_of(event));
  if (found == channels_.end() || *found != channel_of(event)) return;
  const auto channel = static_cast<std::size_t>(found - channels_.begin());
  // Watermarks need no credit, so behind a stalled operator they would pile up. Each replaces the one before it.
  if (std::holds_alternative<Watermark>(event) && arrived_.size() > channels_.size()) {
    const auto last = std::ranges::find(arrived_.rbegin(), arrived_.rend(), channel, &Arrival::channel);
    if (last != arrived_.rend() && std::holds_alternative<Watermark>(last->event)) {
      last->event = std::move(event);
      return;
    }
  }
  arrived_.push_back({channel, std::move(event)});
}

bool InputGate::ready() {
  while (!arrived_.empty() && blocked_[arrived_.front().channel]) {
    parked_.push_back(std::move(arrived_.front()));
    arrived_.pop_front();
  }
  return !arrived_.empty();
}

bool InputGate::data_is_next() { return ready() && is_data(arrived_.front().event); }

bool InputGate::has_records() const {
  const auto is_records = [](const Arrival& arrival) { return std::holds_alternative<Records>(arrival.event); };
  return std::ranges::any_of(arrived_, is_records) || std::ranges::any_of(parked_, is_records);
}

InputGate::Item InputGate::take() {
  const auto next = next_arrival();
  Arrival arrival = std::move(*next);
  arrived_.erase(next);
  if (!open_) open_ = block(arrival.channel);
  return std::visit([&](auto& event) { return apply(arrival.channel, event); }, arrival.event);
}

Credit InputGate::credit_for(Records used) {
  const auto channel = static_cast<std::size_t>(std::ranges::lower_bound(channels_, used.channel) - channels_.begin());
  return {used.channel, std::move(used.batch), leads_[channel].too_long};
}

// Serving the channel that is furthest behind first holds back the senders that run ahead, whose records would only
// pile up in state.
std::deque<InputGate::Arrival>::iterator InputGate::next_arrival() {
  auto next = arrived_.begin();
  if (!std::holds_alternative<Records>(next->event) || ++batches_taken_ % fairness_period == 0) return next;
  for (auto other = next; other != arrived_.end(); ++other) {
    const bool behind = valve_.watermark_of(other->channel) < valve_.watermark_of(next->channel);
    if (behind && !blocked_[other->channel]) next = other;
  }
  return is_data(next->event) ? next : arrived_.begin();
}

InputGate::Item InputGate::apply(std::size_t channel, Records& records) {
  std::vector<Mark>& marks = records.batch->marks();
  auto kept = marks.begin();
  for (const Mark mark : marks) {
    if (const auto merged = valve_.advance(channel, mark.watermark)) *kept++ = {mark.position, *merged};
  }
  marks.erase(kept, marks.end());
  Lead& lead = leads_[channel];
  lead.bytes += records.batch->bytes();
  if (lead.bytes >= allowed_lead_bytes) {
    lead = {.milestone = valve_.watermark_of(channel), .too_long = lead.milestone > valve_.watermark()};
  }
  return std::move(records);
}

InputGate::Item InputGate::apply(std::size_t channel, const Watermark& watermark) {
  return item_of(valve_.advance(channel, watermark.time));
}

InputGate::Item InputGate::apply(std::size_t channel, const Idle&) { return item_of(valve_.set_idle(channel)); }

InputGate::Item InputGate::apply(std::size_t channel, const Active&) {
  valve_.set_active(channel);
  return Nothing{};
}

InputGate::Item InputGate::apply(std::size_t channel, const CheckpointBarrier& barrier) {
  if (block(channel)) return barrier.checkpoint;
  return Nothing{};
}

InputGate::Item InputGate::apply(std::size_t channel, const EndOfInput&) { return item_of(valve_.finish(channel)); }

bool InputGate::block(std::size_t channel) {
  blocked_[channel] = true;
  if (++blocked_count_ < channels_.size()) return false;
  blocked_.assign(channels_.size(), false);
  blocked_count_ = 0;
  arrived_.insert(arrived_.begin(), std::move_iterator(parked_.begin()), std::move_iterator(parked_.end()));
  parked_.clear();
  return true;
}

}  // namespace flow
