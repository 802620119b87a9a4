#pragma once

#include <string>
#include <utility>

#include "libflow/kafka/sink/topic_writer.hpp"

namespace flow::kafka {

template <class T>
class TopicSink final : public Sink<T> {
 public:
  explicit TopicSink(SinkSettings settings) : settings_(std::move(settings)) {}

  SinkTraits traits() const override { return traits_of(settings_); }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext& context) const override {
    return std::make_unique<Writer>(open_writer(settings_, schema_of<T>(), context));
  }

  /// One that may repeat its output has none, since a simulation expects each row once.
  SinkModel<T> model() const override {
    if (!settings_.exactly_once) return {};
    SinkSettings settings = settings_;
    RowReader rows = switch_to_model(settings);
    return {std::make_shared<const TopicSink>(std::move(settings)), std::move(rows)};
  }

 private:
  class Writer final : public SinkWriter<T> {
   public:
    explicit Writer(std::unique_ptr<TopicWriter> topic) : topic_(std::move(topic)) {}

    std::size_t write(std::span<Record<T>> records) override {
      if (topic_->crowded()) return 0;
      for (const Record<T>& record : records) topic_->write(&record.value);
      return records.size();
    }

    Bytes prepare(const CheckpointOrder& checkpoint) override { return topic_->prepare(checkpoint); }
    void commit(const Bytes& prepared) override { topic_->commit(prepared); }
    void recover(std::span<const Bytes> prepared) override { topic_->recover(prepared); }

   private:
    std::unique_ptr<TopicWriter> topic_;
  };

  SinkSettings settings_;
};

/// Where and how to write messages, for records of any type. Each method returns a changed copy.
class TopicTarget {
 public:
  explicit TopicTarget(SinkSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] TopicTarget json_lines() const { return with(&SinkSettings::format, Format::json_lines); }
  [[nodiscard]] TopicTarget csv() const { return with(&SinkSettings::format, Format::csv); }
  /// The field whose text is the message's key, and so picks its partition. It stays in the value too.
  [[nodiscard]] TopicTarget key(std::string field) const {
    return bind(&MessageFields::key, std::vector{std::move(field)});
  }
  /// The field that is the whole value. If it is an empty optional, the message is a tombstone.
  [[nodiscard]] TopicTarget value(std::string field) const { return bind(&MessageFields::value, std::move(field)); }
  /// The field that is the message's time, and no part of its value. The default is the time of sending.
  [[nodiscard]] TopicTarget timestamp(std::string field) const {
    return bind(&MessageFields::timestamp, std::move(field));
  }

  /// Sends each record at once rather than after the next checkpoint, and may repeat some after a failure.
  [[nodiscard]] TopicTarget at_least_once() const { return with(&SinkSettings::exactly_once, false); }
  /// The default is `flow`.
  [[nodiscard]] TopicTarget transactional_id_prefix(std::string prefix) const {
    return with(&SinkSettings::transactional_id_prefix, std::move(prefix));
  }
  /// The compacted topic that records what has been written. The default is `flow-progress-` and the topic's name.
  [[nodiscard]] TopicTarget progress_topic(std::string name) const {
    return with(&SinkSettings::progress_topic, std::move(name));
  }

  template <class T>
  TopicSink<T> sink_for() const {
    return TopicSink<T>(settings_);
  }

 private:
  template <class Field, class Setting>
  TopicTarget with(Field SinkSettings::* field, Setting setting) const {
    TopicTarget changed = *this;
    changed.settings_.*field = std::move(setting);
    return changed;
  }

  template <class Names>
  TopicTarget bind(Names MessageFields::* part, Names names) const {
    TopicTarget changed = *this;
    changed.settings_.fields.*part = std::move(names);
    return changed;
  }

  SinkSettings settings_;
};

/// Each record as a message, exactly once for readers of committed messages.
inline TopicTarget sink(Brokers brokers, std::string topic) {
  return TopicTarget({std::move(brokers), std::move(topic)});
}

}  // namespace flow::kafka
