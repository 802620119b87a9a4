#pragma once

// All that flow asks of Kafka. There are two sides to it: librdkafka's, and a model for the simulator.
// Calls may block for a few seconds. They throw an `Outage` for what may pass, and an `Error` for what will not.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/error.hpp"
#include "libflow/kafka/brokers.hpp"
#include "libflow/runtime/operator_context.hpp"

namespace flow::kafka {

struct Partition {
  std::string topic;
  std::int32_t number = 0;

  friend auto operator<=>(const Partition&, const Partition&) = default;
};
BOOST_DESCRIBE_STRUCT(Partition, (), (topic, number))

/// `orders[3]`
inline std::string to_string(const Partition& partition) {
  return partition.topic + "[" + std::to_string(partition.number) + "]";
}

struct MessageView {
  std::optional<std::string_view> key = {};
  std::optional<std::string_view> value = {};
  /// A message that is sent without one gets the clock's.
  std::optional<Timestamp> time = {};
  std::int64_t offset = 0;
};

/// The committed messages of one partition, in order. It calls `OperatorContext::wake` when more have come.
class Feed {
 public:
  enum class Status : std::uint8_t {
    message,
    /// The readable log ends at the message's offset, for now. That may be past offsets that hold no message.
    caught_up,
    /// Nothing is at hand, and the broker may have more.
    waiting,
    /// The log does not hold the offset.
    out_of_range,
  };

  virtual ~Feed() = default;
  /// The message lasts until the next call.
  virtual Status next(MessageView& message) = 0;
};

class Consumer {
 public:
  /// For `offsets_at`: the start of the log, and its end for a reader of committed messages.
  static constexpr std::int64_t earliest = -2;
  static constexpr std::int64_t latest = -1;

  virtual ~Consumer() = default;

  /// With the number of their partitions.
  virtual std::map<std::string, std::int32_t> topics() = 0;
  /// For each partition, the first offset with that time in milliseconds or a later one. Negative if there is none.
  virtual std::vector<std::int64_t> offsets_at(std::span<const Partition> partitions, std::int64_t time) = 0;
  /// Negative where the group has none.
  virtual std::vector<std::int64_t> group_offsets(std::span<const Partition> partitions) = 0;
  /// Does not wait for the answer.
  virtual void commit_to_group(const Partition& partition, std::int64_t offset) = 0;
  /// One feed of a partition at a time, which must not outlive the consumer.
  virtual std::unique_ptr<Feed> read(const Partition& partition, std::int64_t offset) = 0;
};

class Producer {
 public:
  virtual ~Producer() = default;

  /// Without a partition, the key picks one as in the Java client.
  virtual void send(const std::string& topic, std::optional<std::int32_t> partition, const MessageView& message) = 0;
  /// Returns once all that was sent has arrived.
  virtual void flush() = 0;

  // For a producer with a transactional id. If `commit` throws, the transaction may yet have been committed.
  virtual void begin() = 0;
  virtual void commit() = 0;
};

enum class TopicUse : std::uint8_t { output, latest_values };

/// Any thread may call it. What it makes is for one thread, and must not outlive the context.
class Cluster {
 public:
  virtual ~Cluster() = default;

  /// What messages call it. It holds no secret.
  virtual std::string address() const = 0;
  virtual bool is_model() const = 0;
  /// Of a message's key and value together.
  virtual std::size_t most_message_bytes() const = 0;

  virtual std::unique_ptr<Consumer> consumer(const OperatorContext& context) = 0;
  /// With a transactional id, this fences every earlier producer of that id, and aborts its open transaction.
  virtual std::unique_ptr<Producer> producer(const std::string& transactional_id, const OperatorContext& context) = 0;
  /// Has a missing topic made, if the brokers will. One for latest values is compacted.
  virtual void require_topic(const std::string& topic, TopicUse use, const OperatorContext& context) = 0;
  /// The last committed value of each key in the topic's first partition, once the transactions that are open there
  /// now have ended.
  virtual std::map<std::string, std::string> latest_values(const std::string& topic,
                                                           const OperatorContext& context) = 0;
};

/// No broker answers.
class Unreachable : public Outage {
 public:
  using Outage::Outage;
};

/// For a job's first calls. A cluster that has never answered is likelier to be misspelled than down.
template <class Call>
auto at_start(const OperatorContext& context, Call call) {
  try {
    return call();
  } catch (const Unreachable& outage) {
    if (context.task.attempt.number > 1 || context.recovery.checkpoint != CheckpointId{}) throw;
    throw Error(std::string(outage.what()) + "\n  Check the address, and any security settings.");
  }
}

}  // namespace flow::kafka
