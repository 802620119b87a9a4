#include "libflow/kafka/client/partition_feed.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/time/time_text.hpp"

namespace flow::kafka {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds least_patience = 5ms;
constexpr std::chrono::nanoseconds most_patience = 2s;
constexpr int question_millis = 1000;

std::optional<std::string_view> view(const void* bytes, std::size_t size) {
  return bytes != nullptr ? std::optional(std::string_view(static_cast<const char*>(bytes), size)) : std::nullopt;
}

}  // namespace

PartitionFeed::PartitionFeed(Connection& connection, Partition partition, std::int64_t offset)
    : connection_(connection),
      handle_(connection.handle),
      partition_(std::move(partition)),
      wake_(connection.context.wake),
      topic_(handle_.topic(partition_.topic)),
      queue_(rd_kafka_queue_new(handle_.get())),
      offset_(offset) {
  if (rd_kafka_consume_start_queue(topic_.get(), partition_.number, offset, queue_.get()) != 0) {
    handle_.check(rd_kafka_last_error(), "read the topic " + partition_.topic);
  }
  rd_kafka_queue_cb_event_enable(
      queue_.get(), [](rd_kafka_t*, void* self) { static_cast<PartitionFeed*>(self)->wake_(); }, this);
}

PartitionFeed::~PartitionFeed() {
  rd_kafka_queue_cb_event_enable(queue_.get(), nullptr, nullptr);
  release();
  rd_kafka_consume_stop(topic_.get(), partition_.number);
}

Feed::Status PartitionFeed::next(MessageView& message) {
  while (used_ < count_ || take_more()) {
    const rd_kafka_message_t& taken = *taken_[used_++];
    if (taken.err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      const std::int64_t millis = rd_kafka_message_timestamp(&taken, nullptr);
      message = {view(taken.key, taken.key_len), view(taken.payload, taken.len),
                 millis >= 0 ? std::optional(Timestamp::from_millis(millis)) : std::nullopt, taken.offset};
      offset_ = taken.offset + 1;
      caught_up_.reset();
      return Status::message;
    }
    if (taken.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) return Status::out_of_range;
    if (taken.err != RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      // The library may go on past what it could not read.
      handle_.fail(taken.err, fmt::format("read {}[{}]", partition_.topic, partition_.number),
                   rd_kafka_message_errstr(&taken));
    }
    offset_ = std::max(offset_, taken.offset);
    caught_up_ = handle_.troubles();
  }
  message.offset = offset_;
  return while_silent();
}

bool PartitionFeed::take_more() {
  release();
  count_ = static_cast<std::size_t>(
      std::max<ssize_t>(0, rd_kafka_consume_batch_queue(queue_.get(), 0, taken_.data(), taken_.size())));
  if (count_ == 0) return false;
  next_question_.reset();
  unanswered_since_.reset();
  reported_ = false;
  return true;
}

void PartitionFeed::release() {
  for (rd_kafka_message_t* message : std::span(taken_).first(count_)) rd_kafka_message_destroy(message);
  count_ = used_ = 0;
}

// Silence can mean that there is nothing, that the broker is down, or that the library stopped fetching when the queue
// was full, and has yet to notice that it is empty. A question to the broker tells which, and wakes the library too.
Feed::Status PartitionFeed::while_silent() {
  handle_.poll();
  if (caught_up_ == handle_.troubles()) return Status::caught_up;
  const auto now = connection_.context.environment.clock.elapsed();
  if (!next_question_) next_question_ = now + (patience_ = least_patience);
  if (now >= std::max(*next_question_, connection_.next_question)) ask_for_the_end();
  return Status::waiting;
}

void PartitionFeed::ask_for_the_end() {
  const OperatorContext& context = connection_.context;
  const auto asked = context.environment.clock.elapsed();
  // rd_kafka_query_watermark_offsets would overrun its timeout while the broker is down.
  const OwnedPartitions end = list_of({&partition_, 1}, Consumer::latest);
  const bool answered =
      rd_kafka_offsets_for_times(handle_.get(), end.get(), question_millis) == RD_KAFKA_RESP_ERR_NO_ERROR &&
      end->elems->err == RD_KAFKA_RESP_ERR_NO_ERROR;
  const auto now = context.environment.clock.elapsed();
  connection_.next_question = now + (now - asked);
  patience_ = std::min(2 * patience_, most_patience);
  next_question_ = now + patience_;

  if (answered) {
    if (end->elems->offset == offset_) caught_up_ = handle_.troubles();
    unanswered_since_.reset();
    reported_ = false;
    return;
  }
  unanswered_since_ = unanswered_since_.value_or(asked);
  handle_.poll();
  // Without a broken connection, it may only be slow.
  if ((handle_.troubles() > 0 || now - *unanswered_since_ > 10s) && !std::exchange(reported_, true)) {
    context.warn(fmt::format("Kafka at {} does not answer for {}[{}], as of {}\n  The job waits for it.",
                             handle_.address(), partition_.topic, partition_.number,
                             to_string(context.environment.clock.now(), context.options.time_zone)));
  }
}

}  // namespace flow::kafka
