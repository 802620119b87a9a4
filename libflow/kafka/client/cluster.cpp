#include <algorithm>
#include <array>
#include <charconv>
#include <unistd.h>

#include <fmt/core.h>

#include "libflow/kafka/client/handle.hpp"

namespace flow::kafka {
namespace {

using namespace std::chrono_literals;

/// Whether the topic is missing, and there is a broker to ask for it.
bool can_be_created(const Handle& handle, const std::string& name) {
  const OwnedMetadata cluster = handle.metadata(nullptr);
  const std::span topics(cluster->topics, static_cast<std::size_t>(cluster->topic_cnt));
  const std::span brokers(cluster->brokers, static_cast<std::size_t>(cluster->broker_cnt));
  return !std::ranges::contains(topics, name, &rd_kafka_metadata_topic::topic) &&
         std::ranges::count(brokers, rd_kafka_controllerid(handle.get(), answer_millis),
                            &rd_kafka_metadata_broker::id) > 0;
}

/// Brokers that refuse may still make the topic when it is used, so the answer does not matter.
void ask_for_compacted_topic(const Handle& handle, const std::string& name) {
  constexpr int usual_replicas = -1;
  const std::unique_ptr<rd_kafka_NewTopic_t, Destroyer<rd_kafka_NewTopic_destroy>> topic(
      rd_kafka_NewTopic_new(name.c_str(), 1, usual_replicas, nullptr, 0));
  rd_kafka_NewTopic_set_config(topic.get(), "cleanup.policy", "compact");
  // Only closed segments are compacted, and the whole topic is read at every start.
  rd_kafka_NewTopic_set_config(topic.get(), "segment.bytes", "4194304");
  const OwnedQueue answers(rd_kafka_queue_new(handle.get()));
  std::array topics{topic.get()};
  rd_kafka_CreateTopics(handle.get(), topics.data(), topics.size(), nullptr, answers.get());
  const OwnedEvent answer(rd_kafka_queue_poll(answers.get(), answer_millis));
}

class ClientCluster final : public Cluster {
 public:
  explicit ClientCluster(Brokers brokers) : brokers_(std::move(brokers)) {}

  std::string address() const override { return brokers_.servers; }
  bool is_model() const override { return false; }

  std::size_t most_message_bytes() const override {
    constexpr std::size_t framing = 128;
    std::size_t limit = 1'000'000;
    if (const auto set = brokers_.properties.find("message.max.bytes"); set != brokers_.properties.end()) {
      std::from_chars(set->second.data(), set->second.data() + set->second.size(), limit);
    }
    return limit - framing;
  }

  std::unique_ptr<Consumer> consumer(const OperatorContext& context) override {
    return make_consumer(brokers_, context);
  }

  std::unique_ptr<Producer> producer(const std::string& transactional_id, const OperatorContext&) override {
    return make_producer(brokers_, transactional_id);
  }

  void require_topic(const std::string& name, TopicUse use, const OperatorContext&) override {
    const Handle handle(RD_KAFKA_PRODUCER, brokers_, {}, {});
    // To ask about a topic can make it, with the brokers' usual settings.
    if (use == TopicUse::latest_values && can_be_created(handle, name)) ask_for_compacted_topic(handle, name);
    const OwnedTopic topic = handle.topic(name);
    rd_kafka_resp_err_t code = RD_KAFKA_RESP_ERR_NO_ERROR;
    for (int tries = 0; tries < 30; ++tries) {
      const OwnedMetadata metadata = handle.metadata(topic.get());
      code = metadata->topic_cnt > 0 ? metadata->topics->err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
      if (code != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART && code != RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE) break;
      handle.poll(100);
    }
    if (code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART) {
      throw Error(fmt::format("Kafka at {} has no topic {}, and does not let the job make it\n  Create it{}.",
                              address(), name, use == TopicUse::latest_values ? ", with cleanup.policy=compact" : ""));
    }
    handle.check(code, "use the topic " + name);
  }

  std::map<std::string, std::string> latest_values(const std::string& topic, const OperatorContext& context) override {
    const std::array first{Partition{topic, 0}};
    const auto everything = make_consumer(brokers_.with("isolation.level", "read_uncommitted"), context);
    const std::int64_t begin = everything->offsets_at(first, Consumer::earliest).front();
    const std::int64_t end = everything->offsets_at(first, Consumer::latest).front();
    if (begin == end) return {};

    const auto committed = make_consumer(brokers_.with("isolation.level", "read_committed"), context);
    const auto feed = committed->read(first.front(), begin);
    const Clock& clock = context.environment.clock;
    std::map<std::string, std::string> values;
    MessageView message;
    for (auto deadline = clock.elapsed() + 10s; clock.elapsed() < deadline;) {
      const Feed::Status status = feed->next(message);
      if (status == Feed::Status::caught_up && message.offset >= end) return values;
      if (status == Feed::Status::out_of_range) break;
      if (status == Feed::Status::message) {
        values[std::string(message.key.value_or(""))] = message.value.value_or("");
        if (message.offset + 1 >= end) return values;
        deadline = clock.elapsed() + 10s;
      } else {
        ::usleep(1000);
      }
    }
    throw Outage(
        fmt::format("Kafka at {}: cannot read {} to its end: a transaction is open there, or its broker is down",
                    address(), topic));
  }

 private:
  Brokers brokers_;
};

}  // namespace

std::shared_ptr<Cluster> Brokers::cluster() const { return model ? model : std::make_shared<ClientCluster>(*this); }

}  // namespace flow::kafka
