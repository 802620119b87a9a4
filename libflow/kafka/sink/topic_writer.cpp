#include "libflow/kafka/sink/topic_writer.hpp"

#include <fmt/core.h>

#include "libflow/kafka/messages/message_encoder.hpp"
#include "libflow/kafka/model/model_cluster.hpp"
#include "libflow/kafka/sink/epoch.hpp"
#include "libflow/types/layout.hpp"

namespace flow::kafka {
namespace {

class EncodingWriter : public TopicWriter {
 protected:
  EncodingWriter(const SinkSettings& settings, const Schema& schema, const OperatorContext& context)
      : settings_(settings),
        context_(context),
        cluster_(settings.brokers.cluster()),
        parts_(schema, settings.fields, settings.format),
        encoder_(parts_, context.options.time_zone),
        most_bytes_(cluster_->most_message_bytes()) {
    require_topic(settings.topic, TopicUse::output);
  }

  void require_topic(const std::string& topic, TopicUse use) const {
    if (context_.task.subtask == 0) at_start(context_, [&] { cluster_->require_topic(topic, use, context_); });
  }

  /// A message that Kafka would refuse must not get into a checkpoint, from which it would be sent for ever.
  MessageView encode(const void* record) {
    const MessageView message = encoder_.encode(record);
    const std::size_t bytes = message.key.value_or("").size() + message.value.value_or("").size();
    if (bytes <= most_bytes_) return message;
    throw Error(
        fmt::format("a message of {} bytes is too large for {}, which takes {}\n"
                    "  Raise the property message.max.bytes, and the topic's max.message.bytes.",
                    bytes, settings_.topic, most_bytes_));
  }

  const SinkSettings& settings_;
  const OperatorContext& context_;
  std::shared_ptr<Cluster> cluster_;

 private:
  RecordParts parts_;
  MessageEncoder encoder_;
  std::size_t most_bytes_;
};

/// Finishes the epochs that a checkpoint holds. All their producers are fenced first, since the open transaction of any
/// one would keep the markers from being read.
void finish_epochs(Cluster& cluster, std::span<const Bytes> prepared, const OperatorContext& context) {
  std::vector<Epoch> epochs;
  std::map<std::string, EpochWriter> writers;
  for (const Bytes& packed : prepared) {
    const Epoch& epoch = epochs.emplace_back(unpack<Epoch>(packed, "its state"));
    writers.try_emplace(epoch.transactional_id, cluster, epoch.transactional_id, context);
  }
  for (const Epoch& epoch : epochs) {
    EpochWriter& writer = writers.at(epoch.transactional_id);
    if (!writer.has_written(epoch)) writer.write(epoch);
  }
}

class AtLeastOnce final : public EncodingWriter {
 public:
  AtLeastOnce(const SinkSettings& settings, const Schema& schema, const OperatorContext& context)
      : EncodingWriter(settings, schema, context), producer_(cluster_->producer({}, context)) {}

  void write(const void* record) override { producer_->send(settings_.topic, std::nullopt, encode(record)); }

  Bytes prepare(const CheckpointOrder&) override {
    producer_->flush();
    return {};
  }

  /// The job may have been exactly-once before.
  void recover(std::span<const Bytes> prepared) override { finish_epochs(*cluster_, prepared, context_); }

 private:
  std::unique_ptr<Producer> producer_;
};

class ExactlyOnce final : public EncodingWriter {
 public:
  ExactlyOnce(const SinkSettings& settings, const Schema& schema, const OperatorContext& context)
      : EncodingWriter(settings, schema, context),
        id_prefix_(
            fmt::format("{}-{:016x}-{}-", settings.transactional_id_prefix, context.recovery.owner, context.name)),
        epoch_{.transactional_id = id_prefix_ + std::to_string(context.task.subtask),
               .topic = settings.topic,
               .progress_topic = settings.progress_topic.empty() ? std::string(progress_topic_prefix) + settings.topic
                                                                 : settings.progress_topic,
               .run = context.task.attempt.job} {
    require_topic(epoch_.progress_topic, TopicUse::latest_values);
  }

  // To stop would also stop the barrier that ends the epoch, so a large epoch only grows slowly.
  bool crowded() override {
    constexpr double roomy_bytes = 128 << 20;
    constexpr double bytes_per_second = 8 << 20;
    const auto bytes = static_cast<double>(messages_.bytes());
    if (bytes < roomy_bytes) return false;
    const auto now = context_.environment.clock.elapsed();
    crowded_since_ = crowded_since_.value_or(now);
    return bytes > roomy_bytes + bytes_per_second * std::chrono::duration<double>(now - *crowded_since_).count();
  }

  void write(const void* record) override { messages_.add(encode(record)); }

  Bytes prepare(const CheckpointOrder& checkpoint) override {
    epoch_.blocks = messages_.take();
    if (epoch_.blocks.empty()) return {};
    epoch_.previous = std::exchange(epoch_.checkpoint, checkpoint.id);
    Bytes packed = pack(epoch_);
    epoch_.blocks.clear();
    crowded_since_.reset();
    return packed;
  }

  void commit(const Bytes& prepared) override {
    const auto epoch = unpack<Epoch>(prepared, "its state");
    if (!writer_) writer_.emplace(*cluster_, epoch.transactional_id, context_);
    // Then this attempt has been given up, or a second job runs from the same savepoint.
    if (writer_->has_written(epoch)) refuse_later_output(epoch.topic);
    writer_->write(epoch);
  }

  void recover(std::span<const Bytes> prepared) override {
    if (context_.recovery.checkpoint == CheckpointId{}) return;
    finish_epochs(*cluster_, prepared, context_);
    for (const auto& [id, marker] : read_markers(*cluster_, epoch_.progress_topic, context_)) {
      if (id.starts_with(id_prefix_) && marker.checkpoint > context_.recovery.checkpoint)
        refuse_later_output(epoch_.topic);
    }
  }

 private:
  std::string id_prefix_;
  Epoch epoch_;
  EpochMessages messages_;
  std::optional<std::chrono::nanoseconds> crowded_since_;
  /// Made at the first commit, when the recovery no longer needs this transactional id.
  std::optional<EpochWriter> writer_;
};

}  // namespace

SinkTraits traits_of(const SinkSettings& settings) {
  return {.name = "to-kafka",
          .destination = fmt::format("kafka://{}/{}", settings.brokers.servers, settings.topic),
          .life = OutputLife::durable};
}

RowReader switch_to_model(SinkSettings& settings) {
  const auto model = std::make_shared<ModelCluster>();
  settings.brokers.model = model;
  return [model, topic = settings.topic](FileSystem&) { return model->messages(topic); };
}

std::unique_ptr<TopicWriter> open_writer(const SinkSettings& settings, const Schema& schema,
                                         const OperatorContext& context) {
  if (settings.exactly_once) return std::make_unique<ExactlyOnce>(settings, schema, context);
  return std::make_unique<AtLeastOnce>(settings, schema, context);
}

}  // namespace flow::kafka
