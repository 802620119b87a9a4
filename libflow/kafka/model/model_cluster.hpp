#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "libflow/kafka/cluster.hpp"

namespace flow::kafka {

/// Kafka's logs and transactions in memory, for one thread. As in Kafka:
///
/// - a transaction's messages enter the log at once, and its end takes an offset in each partition that it wrote to;
/// - readers see no aborted message, and nothing from the first one of an open transaction on;
/// - a new producer of a transactional id aborts the open transaction of that id, and fences its earlier producers;
/// - a transaction that stays open too long is aborted, and its producer fenced.
///
/// In a simulation, each request can be lost, or its reply.
class ModelCluster final : public Cluster {
 public:
  static constexpr Duration transaction_timeout = std::chrono::minutes(2);

  enum class Fate : std::uint8_t { open, committed, aborted };

  /// Makes the topic, or adds partitions to it.
  void set_partitions(const std::string& topic, std::int32_t count) {
    topics_[topic].resize(static_cast<std::size_t>(count));
  }
  /// Outside any transaction.
  void append(const Partition& partition, const MessageView& message);
  /// What retention does.
  void drop_before(const Partition& partition, std::int64_t offset) { log_of(partition).begin = offset; }

  /// Each as its key, if it has one, a space, and its value. Those that are committed are what a reader would get now.
  std::vector<std::string> messages(const std::string& topic, Fate fate = Fate::committed) const;
  const std::map<Partition, std::int64_t>& group_offsets() const { return group_offsets_; }

  std::string address() const override { return "the model"; }
  bool is_model() const override { return true; }
  std::size_t most_message_bytes() const override { return 1'000'000; }
  std::unique_ptr<Consumer> consumer(const OperatorContext& context) override;
  std::unique_ptr<Producer> producer(const std::string& transactional_id, const OperatorContext& context) override;
  void require_topic(const std::string& topic, TopicUse use, const OperatorContext& context) override;
  std::map<std::string, std::string> latest_values(const std::string& topic, const OperatorContext& context) override;

 private:
  class ModelFeed;
  class ModelConsumer;
  class ModelProducer;

  struct Transaction {
    Timestamp begun;
    Fate fate = Fate::open;
    std::vector<Partition> partitions = {};
  };

  struct Entry {
    std::optional<std::string> key = {};
    std::optional<std::string> value = {};
    std::optional<Timestamp> time = {};
    std::shared_ptr<const Transaction> transaction = {};
    bool is_marker = false;

    Fate fate() const { return transaction ? transaction->fate : Fate::committed; }
    bool visible() const { return !is_marker && fate() == Fate::committed; }
  };

  struct Log {
    std::vector<Entry> entries;
    std::int64_t begin = 0;

    /// Where the first open transaction starts, or else the end.
    std::int64_t stable_end() const;
  };

  struct TransactionalId {
    /// Only the producer that was given this one may write.
    std::uint32_t epoch = 0;
    std::shared_ptr<Transaction> open;
  };

  Log& log_of(const Partition& partition) {
    return topics_.at(partition.topic).at(static_cast<std::size_t>(partition.number));
  }
  void end_transaction(TransactionalId& id, Fate fate);
  void abort_overdue(Timestamp now);
  template <class Request>
  auto serve(const OperatorContext& context, Request request);

  std::map<std::string, std::vector<Log>> topics_;
  std::map<std::string, TransactionalId> ids_;
  std::map<Partition, std::int64_t> group_offsets_;
};

}  // namespace flow::kafka
