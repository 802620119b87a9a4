#pragma once

// Batches of events to put on a channel, and words for what comes off one. Times are in milliseconds.

#include <string>
#include <variant>
#include <vector>

#include "messages/channel_messages.hpp"
#include "tests/support/events.hpp"

namespace flow::test {

constexpr Timestamp ms(std::int64_t millis) { return Timestamp::from_millis(millis); }

/// One event for each value, which is also its time.
inline BatchPtr batch_of(const std::vector<std::int64_t>& values, const std::vector<Mark>& marks = {},
                         const std::string& key = "k") {
  BatchPtr batch = make_batch<Event>({});
  for (const std::int64_t value : values) typed<Event>(*batch).push(Event{key, value, ms(value)}, ms(value), Origin());
  for (const Mark& mark : marks) batch->mark(mark.position, mark.watermark);
  return batch;
}

inline std::string text_of(Timestamp time) { return time == Timestamp::min() ? "min" : std::to_string(time.millis()); }

/// `records 1 2 @1 3`, where `@1` is a watermark between them.
inline std::string text_of(const Records& records) {
  std::string text = "records";
  Batch& batch = *records.batch;
  auto mark = batch.marks().begin();
  for (std::uint32_t position = 0; position <= batch.size(); ++position) {
    for (; mark != batch.marks().end() && mark->position == position; ++mark) text += " @" + text_of(mark->watermark);
    if (position < batch.size()) text += " " + std::to_string(typed<Event>(batch).records()[position].value.value);
  }
  return text;
}

inline std::string text_of(const CheckpointOrder& order) {
  return "barrier " + std::to_string(static_cast<std::uint64_t>(order.id));
}
inline std::string text_of(const Watermark& watermark) { return "watermark " + text_of(watermark.time); }
inline std::string text_of(const Idle&) { return "idle"; }
inline std::string text_of(const Active&) { return "active"; }
inline std::string text_of(const CheckpointBarrier& barrier) { return text_of(barrier.checkpoint); }
inline std::string text_of(const EndOfInput&) { return "end"; }

inline Lines text_of(const std::vector<ChannelEvent>& events) {
  Lines lines;
  for (const ChannelEvent& event : events) {
    lines.push_back(std::visit([](const auto& message) { return text_of(message); }, event));
  }
  return lines;
}

}  // namespace flow::test
