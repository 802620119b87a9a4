#include "libflow/kafka/client/handle.hpp"

namespace flow::kafka {
namespace {

/// With no delivery for this long, the job restarts, which tells the user and lets a cancellation through.
constexpr int stall_millis = 10'000;

Properties required_for(const std::string& transactional_id) {
  Properties required{{"delivery.report.only.error", "true"}};
  if (!transactional_id.empty()) required["transactional.id"] = transactional_id;
  return required;
}

class ClientProducer final : public Producer {
 public:
  ClientProducer(const Brokers& brokers, const std::string& transactional_id)
      : handle_(
            RD_KAFKA_PRODUCER, brokers,
            {{"partitioner", "murmur2_random"}, {"enable.idempotence", "true"}, {"transaction.timeout.ms", "120000"}},
            required_for(transactional_id)) {
    if (transactional_id.empty()) return;
    // Without a connection, the library would look for its coordinator only after half a second.
    handle_.metadata(nullptr);
    handle_.check(rd_kafka_init_transactions(handle_.get(), stall_millis), "start transactions");
  }
  ClientProducer(const ClientProducer&) = delete;
  ClientProducer& operator=(const ClientProducer&) = delete;

  /// An open transaction would hold the topic's readers back until the job is there again.
  ~ClientProducer() override {
    if (in_transaction_) rd_kafka_error_destroy(rd_kafka_abort_transaction(handle_.get(), 1000));
    rd_kafka_purge(handle_.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
    handle_.poll();
  }

  void send(const std::string& topic, std::optional<std::int32_t> partition, const MessageView& message) override {
    OwnedTopic& known = topics_[topic];
    if (!known) known = handle_.topic(topic);
    const std::string_view key = message.key.value_or(std::string_view());
    const std::string_view value = message.value.value_or(std::string_view());
    for (;;) {
      const rd_kafka_resp_err_t code = rd_kafka_producev(
          handle_.get(), RD_KAFKA_VTYPE_RKT, known.get(), RD_KAFKA_VTYPE_PARTITION,
          partition.value_or(RD_KAFKA_PARTITION_UA), RD_KAFKA_VTYPE_KEY, key.data(), key.size(), RD_KAFKA_VTYPE_VALUE,
          value.data(), value.size(), RD_KAFKA_VTYPE_TIMESTAMP, message.time.value_or(Timestamp()).millis(),
          RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_END);
      if (code == RD_KAFKA_RESP_ERR_NO_ERROR) return;
      if (code != RD_KAFKA_RESP_ERR__QUEUE_FULL) check(code);
      await_at_most(rd_kafka_outq_len(handle_.get()) * 3 / 4);
    }
  }

  void flush() override { await_at_most(0); }

  void begin() override {
    handle_.check(rd_kafka_begin_transaction(handle_.get()), "begin a transaction");
    in_transaction_ = true;
  }

  void commit() override {
    flush();
    handle_.check(rd_kafka_commit_transaction(handle_.get(), stall_millis), "commit a transaction");
    in_transaction_ = false;
  }

 private:
  void await_at_most(int messages) {
    constexpr int step_millis = 2;
    for (int left = rd_kafka_outq_len(handle_.get()), stalled = 0; left > messages; stalled += step_millis) {
      if (stalled > stall_millis) check(RD_KAFKA_RESP_ERR__TIMED_OUT);
      rd_kafka_flush(handle_.get(), step_millis);
      check(RD_KAFKA_RESP_ERR_NO_ERROR);
      if (const int before = std::exchange(left, rd_kafka_outq_len(handle_.get())); left < before) stalled = 0;
    }
    check(RD_KAFKA_RESP_ERR_NO_ERROR);
  }

  /// A message that failed earlier is the cause of whatever fails now.
  void check(rd_kafka_resp_err_t code) const {
    handle_.poll();
    handle_.check(handle_.undelivered(), "deliver a message");
    handle_.check(code, "deliver a message");
  }

  Handle handle_;
  std::map<std::string, OwnedTopic> topics_;
  bool in_transaction_ = false;
};

}  // namespace

std::unique_ptr<Producer> make_producer(const Brokers& brokers, const std::string& transactional_id) {
  return std::make_unique<ClientProducer>(brokers, transactional_id);
}

}  // namespace flow::kafka
