#include "libflow/kafka/client/handle.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "libflow/secret_names.hpp"

namespace flow::kafka {
namespace {

constexpr std::array no_answer{RD_KAFKA_RESP_ERR__TRANSPORT,       RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN,
                               RD_KAFKA_RESP_ERR__RESOLVE,         RD_KAFKA_RESP_ERR__TIMED_OUT,
                               RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE, RD_KAFKA_RESP_ERR__MSG_TIMED_OUT};

/// What no restart mends. Anything else is taken for an outage.
constexpr std::array lasting{RD_KAFKA_RESP_ERR__BAD_MSG,
                             RD_KAFKA_RESP_ERR__BAD_COMPRESSION,
                             RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED,
                             RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE,
                             RD_KAFKA_RESP_ERR__INVALID_ARG,
                             RD_KAFKA_RESP_ERR__AUTHENTICATION,
                             RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION,
                             RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE,
                             RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE,
                             RD_KAFKA_RESP_ERR_INVALID_RECORD,
                             RD_KAFKA_RESP_ERR_INVALID_TIMESTAMP,
                             RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT,
                             RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED,
                             RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED,
                             RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED,
                             RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED};

}  // namespace

OwnedPartitions list_of(std::span<const Partition> partitions, std::int64_t offset) {
  OwnedPartitions list(rd_kafka_topic_partition_list_new(static_cast<int>(partitions.size())));
  for (const Partition& partition : partitions) {
    rd_kafka_topic_partition_list_add(list.get(), partition.topic.c_str(), partition.number)->offset = offset;
  }
  return list;
}

Handle::Handle(rd_kafka_type_t type, const Brokers& brokers, Properties defaults, const Properties& required)
    : brokers_(brokers) {
  if (brokers.servers.empty()) throw Error("Kafka needs the address of a broker, such as localhost:9092");
  Properties properties = std::move(defaults);
  properties.insert({{"client.id", "flow"},
                     {"reconnect.backoff.max.ms", "1000"},
                     {"socket.keepalive.enable", "true"},
                     {"socket.nagle.disable", "true"}});
  for (const auto& [name, value] : brokers.properties) properties[name] = value;
  // Only a handle that is made for them has these.
  properties.erase("group.id");
  properties.erase("transactional.id");
  for (const auto& [name, value] : required) properties[name] = value;
  properties["bootstrap.servers"] = brokers.servers;

  std::unique_ptr<rd_kafka_conf_t, Destroyer<rd_kafka_conf_destroy>> settings(rd_kafka_conf_new());
  std::array<char, 512> problem{};
  for (const auto& [name, value] : properties) {
    if (rd_kafka_conf_set(settings.get(), name.c_str(), value.c_str(), problem.data(), problem.size()) ==
        RD_KAFKA_CONF_OK)
      continue;
    throw Error(fmt::format("the Kafka property \"{}\" cannot be set: {}\n  Properties are those of librdkafka.", name,
                            without_secrets(problem.data())));
  }
  rd_kafka_conf_set_opaque(settings.get(), this);
  if (!properties.contains("debug")) rd_kafka_conf_set_log_cb(settings.get(), nullptr);
  rd_kafka_conf_set_error_cb(settings.get(), [](rd_kafka_t*, int code, const char* cause, void* opaque) {
    auto& self = *static_cast<Handle*>(opaque);
    ++self.troubles_;
    if (code != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) self.last_trouble_ = cause;
  });
  rd_kafka_conf_set_dr_msg_cb(settings.get(), [](rd_kafka_t*, const rd_kafka_message_t* message, void* opaque) {
    auto& self = *static_cast<Handle*>(opaque);
    if (self.undelivered_ == RD_KAFKA_RESP_ERR_NO_ERROR) self.undelivered_ = message->err;
  });

  rd_kafka_conf_t* given = settings.release();
  client_ = rd_kafka_new(type, given, problem.data(), problem.size());
  if (client_ != nullptr) return;
  settings.reset(given);
  throw Error("the Kafka properties do not work: " + without_secrets(problem.data()));
}

Handle::~Handle() { rd_kafka_destroy_flags(client_, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE); }

OwnedTopic Handle::topic(const std::string& name) const {
  OwnedTopic topic(rd_kafka_topic_new(client_, name.c_str(), nullptr));
  if (!topic) check(rd_kafka_last_error(), "use the topic " + name);
  return topic;
}

OwnedMetadata Handle::metadata(rd_kafka_topic_t* topic) const {
  const rd_kafka_metadata_t* answer = nullptr;
  check(rd_kafka_metadata(client_, topic == nullptr ? 1 : 0, topic, &answer, answer_millis), "get an answer");
  return OwnedMetadata(answer);
}

void Handle::check(rd_kafka_resp_err_t code, std::string_view action) const {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(code, action, rd_kafka_err2str(code));
}

void Handle::check(rd_kafka_error_t* error, std::string_view action) const {
  const std::unique_ptr<rd_kafka_error_t, Destroyer<rd_kafka_error_destroy>> owned(error);
  if (owned) fail(rd_kafka_error_code(error), action, rd_kafka_error_string(error));
}

void Handle::fail(rd_kafka_resp_err_t code, std::string_view action, std::string cause) const {
  poll();
  const bool unanswered = std::ranges::contains(no_answer, code);
  if (unanswered && !last_trouble_.empty()) cause = last_trouble_;
  const std::string text =
      fmt::format("Kafka at {}: cannot {}: {}", address(), action, without_secrets(std::move(cause)));
  if (unanswered) throw Unreachable(text);
  if (std::ranges::contains(lasting, code)) throw Error(text);
  throw Outage(text);
}

std::string Handle::without_secrets(std::string text) const {
  for (const auto& [name, value] : brokers_.properties) {
    if (names_a_secret(name) && !value.empty()) boost::algorithm::replace_all(text, value, "******");
  }
  return text;
}

}  // namespace flow::kafka
