#include <set>

#include <fmt/core.h>

#include "libflow/kafka/client/partition_feed.hpp"

namespace flow::kafka {
namespace {

std::vector<std::int64_t> offsets_in(const OwnedPartitions& list, std::span<const Partition> partitions,
                                     const Handle& handle) {
  std::vector<std::int64_t> offsets;
  for (const Partition& partition : partitions) {
    const auto* found = rd_kafka_topic_partition_list_find(list.get(), partition.topic.c_str(), partition.number);
    handle.check(found->err, "find the offsets of " + partition.topic);
    offsets.push_back(found->offset);
  }
  return offsets;
}

/// The offsets of a consumer group, which this never joins.
class Group {
 public:
  Group(const Brokers& brokers, const OperatorContext& context)
      : name_(brokers.properties.at("group.id")),
        handle_(RD_KAFKA_CONSUMER, brokers, {},
                // A commit waits as long as a session for brokers that are down, and a job that stops waits with it.
                {{"group.id", name_},
                 {"enable.auto.commit", "false"},
                 {"auto.offset.reset", "error"},
                 {"session.timeout.ms", "3000"}}),
        answers_(rd_kafka_queue_new(handle_.get())),
        context_(context) {}
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// Gives the job's last offsets a moment to arrive.
  ~Group() {
    while (unanswered_ > 0 && take_answer(4000)) send_offsets();
  }

  std::vector<std::int64_t> offsets(std::span<const Partition> partitions) const {
    const OwnedPartitions list = list_of(partitions, RD_KAFKA_OFFSET_INVALID);
    handle_.check(rd_kafka_committed(handle_.get(), list.get(), 2 * answer_millis),
                  "find the offsets of the group " + name_);
    return offsets_in(list, partitions, handle_);
  }

  void commit(const Partition& partition, std::int64_t offset) {
    handle_.poll();
    while (take_answer(0)) {
    }
    if (refusal_ != RD_KAFKA_RESP_ERR_NO_ERROR) {
      context_.warn(
          fmt::format("the offsets of the group {} could not be set: {}\n  The job goes by its checkpoints, so only "
                      "monitors of its lag are misled.",
                      name_, rd_kafka_err2str(std::exchange(refusal_, RD_KAFKA_RESP_ERR_NO_ERROR))));
    }
    unsent_[partition] = offset;
    send_offsets();
  }

 private:
  /// One at a time for each partition: commits that wait for the group's coordinator can overtake each other.
  void send_offsets() {
    if (unanswered_ == 0) in_flight_.clear();
    std::erase_if(unsent_, [this](const auto& entry) {
      if (!in_flight_.insert(entry.first).second) return false;
      const OwnedPartitions list = list_of({&entry.first, 1}, entry.second);
      const auto code = rd_kafka_commit_queue(handle_.get(), list.get(), answers_.get(), nullptr, nullptr);
      if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        ++unanswered_;
      } else {
        refusal_ = code;
      }
      return true;
    });
  }

  bool take_answer(int millis) {
    const OwnedEvent answer(rd_kafka_queue_poll(answers_.get(), millis));
    if (!answer) return false;
    --unanswered_;
    if (const auto code = rd_kafka_event_error(answer.get()); code != RD_KAFKA_RESP_ERR_NO_ERROR) refusal_ = code;
    return true;
  }

  std::string name_;
  Handle handle_;
  OwnedQueue answers_;
  const OperatorContext& context_;
  std::map<Partition, std::int64_t> unsent_;
  std::set<Partition> in_flight_;
  std::int64_t unanswered_ = 0;
  rd_kafka_resp_err_t refusal_ = RD_KAFKA_RESP_ERR_NO_ERROR;
};

class ClientConsumer final : public Consumer {
 public:
  ClientConsumer(const Brokers& brokers, const OperatorContext& context)
      : brokers_(brokers),
        handle_(RD_KAFKA_CONSUMER, brokers,
                // The first two bound each partition's queue. A partition waits for the third while others are empty.
                {{"queued.min.messages", "50000"},
                 {"queued.max.messages.kbytes", "16384"},
                 {"fetch.wait.max.ms", "50"},
                 {"fetch.error.backoff.ms", "100"},
                 {"check.crcs", "true"}},
                // By default, the library would jump over offsets that are gone.
                {{"auto.offset.reset", "error"},
                 {"enable.partition.eof", "true"},
                 {"enable.auto.commit", "false"},
                 {"auto.commit.enable", "false"},
                 {"enable.auto.offset.store", "false"}}),
        connection_{handle_, context} {}

  std::map<std::string, std::int32_t> topics() override {
    const OwnedMetadata metadata = handle_.metadata(nullptr);
    std::map<std::string, std::int32_t> topics;
    for (const auto& topic : std::span(metadata->topics, static_cast<std::size_t>(metadata->topic_cnt))) {
      if (topic.err == RD_KAFKA_RESP_ERR_NO_ERROR) topics[topic.topic] = topic.partition_cnt;
    }
    return topics;
  }

  std::vector<std::int64_t> offsets_at(std::span<const Partition> partitions, std::int64_t time) override {
    const OwnedPartitions list = list_of(partitions, time);
    handle_.check(rd_kafka_offsets_for_times(handle_.get(), list.get(), answer_millis),
                  "find the offsets of " + partitions.front().topic);
    return offsets_in(list, partitions, handle_);
  }

  std::vector<std::int64_t> group_offsets(std::span<const Partition> partitions) override {
    return group().offsets(partitions);
  }

  void commit_to_group(const Partition& partition, std::int64_t offset) override { group().commit(partition, offset); }

  std::unique_ptr<Feed> read(const Partition& partition, std::int64_t offset) override {
    return std::make_unique<PartitionFeed>(connection_, partition, offset);
  }

 private:
  Group& group() { return group_ ? *group_ : group_.emplace(brokers_, connection_.context); }

  Brokers brokers_;
  Handle handle_;
  Connection connection_;
  std::optional<Group> group_;
};

}  // namespace

std::unique_ptr<Consumer> make_consumer(const Brokers& brokers, const OperatorContext& context) {
  return std::make_unique<ClientConsumer>(brokers, context);
}

}  // namespace flow::kafka
