#include <algorithm>

#include <fmt/core.h>

#include "libflow/formats/file_splits.hpp"
#include "libflow/kafka/messages/message_decoder.hpp"
#include "libflow/kafka/source/partition_finder.hpp"
#include "libflow/time/duration_text.hpp"
#include "libflow/types/layout.hpp"

namespace flow::kafka {
namespace {

PartitionSplit split_in(const Bytes& position) { return unpack<PartitionSplit>(position, "its state"); }

class PartitionReader final : public RecordReader {
 public:
  PartitionReader(const SourceSettings& settings, const RecordParts& parts, Consumer& consumer, PartitionSplit split,
                  const OperatorContext& context)
      : settings_(settings),
        consumer_(consumer),
        context_(context),
        decoder_(parts, settings.input, context.options.time_zone),
        split_(std::move(split)),
        end_(split_.end.value_or(INT64_MAX)) {
    if (!reads_topic(settings, split_.partition.topic)) {
      context.warn("the job no longer reads the topic " + split_.partition.topic + ", and forgets its place in it");
      end_ = split_.next;
    }
    if (split_.next < end_) feed_ = consumer_.read(split_.partition, split_.next);
  }

  Outcome next(void* record) override {
    while (split_.next < end_) {
      const Feed::Status status = feed_->next(message_);
      if (status == Feed::Status::out_of_range) return pass_lost_messages();
      if (status == Feed::Status::waiting) return Outcome::pending;
      // The last offsets before the end may hold no message, so it is never waited for as one.
      split_.next = std::min(message_.offset, end_);
      if (split_.next == end_) break;
      if (status == Feed::Status::caught_up) return Outcome::empty;

      ++split_.next;
      if (decoder_.holds_no_record(message_)) continue;
      return decoder_.decode(split_.partition, message_, record) ? Outcome::record : reject();
    }
    return Outcome::ended;
  }

  const BadRecord& bad_record() const override { return bad_record_; }
  std::uint64_t record_offset() const override { return static_cast<std::uint64_t>(message_.offset); }
  Bytes position() const override { return pack(split_); }

 private:
  Outcome reject() {
    bad_record_ = {to_string(split_.partition), record_offset(), decoder_.fault().column, decoder_.fault().cause,
                   std::string(message_.value.value_or(""))};
    return Outcome::bad_record;
  }

  Outcome pass_lost_messages() {
    const std::int64_t begin = consumer_.offsets_at({&split_.partition, 1}, Consumer::earliest).front();
    const std::int64_t end = consumer_.offsets_at({&split_.partition, 1}, Consumer::latest).front();
    const std::string name = to_string(split_.partition);
    if (split_.next > end) {
      throw Error(
          fmt::format("{} ends at offset {}, and the job is to read on from {}\n  The topic was cut short or made "
                      "anew. Start over with --fresh.",
                      name, end, split_.next));
    }
    if (split_.next >= begin) throw Outage(fmt::format("a broker did not have offset {} of {}", split_.next, name));
    const std::string loss = fmt::format("Kafka has deleted the offsets {} to {} of {}, which the job had not read",
                                         split_.next, begin - 1, name);
    if (!settings_.skip_lost)
      throw Error(loss +
                  "\n  To go on without them, add .skip_lost(), or in SQL 'scan.skip-lost' = 'true'. To start over, "
                  "use --fresh.");
    context_.warn(loss);
    split_.next = begin;
    feed_.reset();
    feed_ = consumer_.read(split_.partition, begin);
    return Outcome::pending;
  }

  const SourceSettings& settings_;
  Consumer& consumer_;
  const OperatorContext& context_;
  MessageDecoder decoder_;
  PartitionSplit split_;
  std::int64_t end_;
  std::unique_ptr<Feed> feed_;
  MessageView message_;
  BadRecord bad_record_;
};

class TopicRecords final : public RecordInput {
 public:
  /// Only the copy that a subtask has made for itself reads.
  TopicRecords(SourceSettings settings, const Schema& schema, const OperatorContext* subtask = nullptr)
      : settings_(std::move(settings)), schema_(schema), cluster_(settings_.brokers.cluster()), subtask_(subtask) {
    if (subtask != nullptr) parts_.emplace(schema_, settings_.fields, settings_.input.format);
  }

  SourceTraits traits() const override {
    const bool bounded = settings_.end.has_value();
    return {.name = bounded ? "kafka-range" : "kafka",
            .finite = bounded,
            .blocking = true,
            .discovery_interval = bounded ? std::nullopt : std::optional(settings_.discovery_interval),
            .simulable = cluster_->is_model()};
  }

  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    check_settings(context);
    return settings_.end ? watch({}, context)->look() : std::vector<Bytes>();
  }

  std::unique_ptr<SplitFinder> watch(const Bytes& memory, const OperatorContext& context) const override {
    return std::make_unique<PartitionFinder>(settings_, *cluster_, context, memory);
  }

  std::shared_ptr<const RecordInput> for_subtask(const OperatorContext& context) const override {
    return std::make_shared<const TopicRecords>(settings_, schema_, &context);
  }

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<PartitionReader>(settings_, parts_.value(), consumer(), split_in(split), context);
  }

  void commit(const Bytes& position) const override {
    const PartitionSplit split = split_in(position);
    if (has_group()) consumer().commit_to_group(split.partition, split.next);
  }

  std::string name_of(const Bytes& split) const override {
    const auto [topic, number] = split_in(split).partition;
    return fmt::format("{} partition {}", topic, number);
  }

  std::string describe(const Bytes& split, std::uint64_t offset, const Environment&) const override {
    return fmt::format("{}:{}", to_string(split_in(split).partition), offset);
  }

 private:
  bool has_group() const { return settings_.brokers.properties.contains("group.id"); }

  Consumer& consumer() const {
    if (!consumer_) consumer_ = cluster_->consumer(*subtask_);
    return *consumer_;
  }

  void check_settings(const OperatorContext& context) const {
    check_options(settings_.input, RecordParts(schema_, settings_.fields, settings_.input.format).value.type,
                  context.options.time_zone);
    require_at_least(Duration(1), settings_.discovery_interval, "the interval of discovery");
    if (settings_.topics.empty() && !settings_.pattern) throw Error("a Kafka source needs a topic or a pattern");
    if (settings_.input.header == true)
      throw Error("Kafka messages have no CSV header: their cells bind to fields by position");
    for (const Offsets& offsets : {settings_.start, settings_.end.value_or(Offsets())}) {
      if (offsets.kind == Offsets::Kind::group && !has_group())
        throw Error("a group's offsets need the group's name\n  Add .group(...).");
      if (std::ranges::any_of(offsets.given, [](const auto& each) { return each.second < 0; }))
        throw Error("an offset cannot be negative");
    }
  }

  SourceSettings settings_;
  const Schema& schema_;
  std::shared_ptr<Cluster> cluster_;
  const OperatorContext* subtask_;
  std::optional<RecordParts> parts_;
  /// Shared by the subtask's partitions. One that has none never connects.
  mutable std::unique_ptr<Consumer> consumer_;
};

}  // namespace

std::shared_ptr<const RecordInput> make_input(const SourceSettings& settings, const Schema& schema) {
  return std::make_shared<const TopicRecords>(settings, schema);
}

}  // namespace flow::kafka
