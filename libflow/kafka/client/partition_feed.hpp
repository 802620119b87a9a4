#pragma once

#include <array>
#include <chrono>
#include <functional>

#include "libflow/kafka/client/handle.hpp"

namespace flow::kafka {

/// What the feeds of one consumer share.
struct Connection {
  const Handle& handle;
  const OperatorContext& context;
  /// Questions block, so they get only a share of the time.
  std::chrono::nanoseconds next_question{};
};

/// A partition with a queue of its own, so that one that is not read stops only its own fetching.
class PartitionFeed final : public Feed {
 public:
  PartitionFeed(Connection& connection, Partition partition, std::int64_t offset);
  PartitionFeed(const PartitionFeed&) = delete;
  PartitionFeed& operator=(const PartitionFeed&) = delete;
  ~PartitionFeed() override;

  Status next(MessageView& message) override;

 private:
  bool take_more();
  void release();
  Status while_silent();
  void ask_for_the_end();

  Connection& connection_;
  const Handle& handle_;
  Partition partition_;
  std::function<void()> wake_;
  OwnedTopic topic_;
  OwnedQueue queue_;

  std::array<rd_kafka_message_t*, 256> taken_{};
  std::size_t count_ = 0;
  std::size_t used_ = 0;
  std::int64_t offset_;

  /// The handle's count of troubles when the partition was last known to have nothing more.
  std::optional<std::uint64_t> caught_up_;
  std::optional<std::chrono::nanoseconds> next_question_;
  std::chrono::nanoseconds patience_{};
  /// Since when questions have gone unanswered.
  std::optional<std::chrono::nanoseconds> unanswered_since_;
  bool reported_ = false;
};

}  // namespace flow::kafka
