#pragma once

#include <librdkafka/rdkafka.h>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "libflow/kafka/cluster.hpp"

namespace flow::kafka {

template <auto destroy>
struct Destroyer {
  void operator()(auto* pointer) const { destroy(pointer); }
};

using OwnedTopic = std::unique_ptr<rd_kafka_topic_t, Destroyer<rd_kafka_topic_destroy>>;
using OwnedQueue = std::unique_ptr<rd_kafka_queue_t, Destroyer<rd_kafka_queue_destroy>>;
using OwnedEvent = std::unique_ptr<rd_kafka_event_t, Destroyer<rd_kafka_event_destroy>>;
using OwnedMetadata = std::unique_ptr<const rd_kafka_metadata_t, Destroyer<rd_kafka_metadata_destroy>>;
using OwnedPartitions =
    std::unique_ptr<rd_kafka_topic_partition_list_t, Destroyer<rd_kafka_topic_partition_list_destroy>>;

/// Each with that offset.
OwnedPartitions list_of(std::span<const Partition> partitions, std::int64_t offset);

using Properties = std::map<std::string, std::string>;

/// How long a question waits for its answer.
inline constexpr int answer_millis = 4000;

/// One instance of librdkafka, with its threads and connections.
class Handle {
 public:
  /// The user's properties win over `defaults`, and `required` over both.
  Handle(rd_kafka_type_t type, const Brokers& brokers, Properties defaults, const Properties& required);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  rd_kafka_t* get() const { return client_; }
  OwnedTopic topic(const std::string& name) const;
  /// Of all topics, if `topic` is null.
  OwnedMetadata metadata(rd_kafka_topic_t* topic) const;

  /// Takes in what the library has to report.
  void poll(int millis = 0) const { rd_kafka_poll(client_, millis); }
  /// How many connections have broken or failed.
  std::uint64_t troubles() const { return troubles_; }
  /// Of the first message that could not be delivered.
  rd_kafka_resp_err_t undelivered() const { return undelivered_; }

  /// Unless the code is that of no error, throws "cannot `action`" as what fits it.
  void check(rd_kafka_resp_err_t code, std::string_view action) const;
  /// The same, and destroys `error`.
  void check(rd_kafka_error_t* error, std::string_view action) const;
  [[noreturn]] void fail(rd_kafka_resp_err_t code, std::string_view action, std::string cause) const;

  const std::string& address() const { return brokers_.servers; }

 private:
  std::string without_secrets(std::string text) const;

  Brokers brokers_;
  rd_kafka_t* client_ = nullptr;
  std::uint64_t troubles_ = 0;
  std::string last_trouble_;
  rd_kafka_resp_err_t undelivered_ = RD_KAFKA_RESP_ERR_NO_ERROR;
};

std::unique_ptr<Consumer> make_consumer(const Brokers& brokers, const OperatorContext& context);
std::unique_ptr<Producer> make_producer(const Brokers& brokers, const std::string& transactional_id);

}  // namespace flow::kafka
