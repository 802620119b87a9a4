#pragma once

#include <string>
#include <utility>

#include "libflow/connectors/format_options.hpp"
#include "libflow/kafka/source/source_settings.hpp"

namespace flow::kafka {

/// One split and one watermark for each partition. Values are JSON, or as they are if `T` is a `std::string`.
template <class T>
class TopicSource final : public FormatOptions<T, TopicSource<T>, SourceSettings> {
 public:
  explicit TopicSource(SourceSettings settings) : TopicSource::FormatOptions(std::move(settings)) {}

  /// Where a job that has no checkpoint starts. The default is `earliest()`.
  [[nodiscard]] TopicSource from(Offsets start) const { return this->with(&SourceSettings::start, std::move(start)); }
  /// Ends before those offsets, and takes in no new partitions.
  [[nodiscard]] TopicSource until(Offsets end) const { return this->with(&SourceSettings::end, std::move(end)); }
  /// Also commits each checkpoint's offsets to this group, for monitors of lag.
  [[nodiscard]] TopicSource group(std::string name) const {
    return this->with(&SourceSettings::brokers, this->settings().brokers.with("group.id", std::move(name)));
  }
  /// How often new partitions and topics are looked for. The default is 10 s.
  [[nodiscard]] TopicSource discover_every(Duration interval) const {
    return this->with(&SourceSettings::discovery_interval, interval);
  }
  /// Goes on with a warning where Kafka has deleted messages that were not read yet.
  [[nodiscard]] TopicSource skip_lost() const { return this->with(&SourceSettings::skip_lost, true); }

  // Each fills a field from the message instead of from its value.
  [[nodiscard]] TopicSource key(std::string field) const {
    return bind(&MessageFields::key, std::vector{std::move(field)});
  }
  [[nodiscard]] TopicSource timestamp(std::string field) const {
    return bind(&MessageFields::timestamp, std::move(field));
  }
  [[nodiscard]] TopicSource topic(std::string field) const { return bind(&MessageFields::topic, std::move(field)); }
  [[nodiscard]] TopicSource partition(std::string field) const {
    return bind(&MessageFields::partition, std::move(field));
  }
  [[nodiscard]] TopicSource offset(std::string field) const { return bind(&MessageFields::offset, std::move(field)); }

  /// The same source, with each value in a `Message`.
  [[nodiscard]] TopicSource<Message<T>> messages() const {
    SourceSettings settings = this->settings();
    settings.fields = fields_of_message();
    return TopicSource<Message<T>>(std::move(settings));
  }

 private:
  template <class Names>
  TopicSource bind(Names MessageFields::* part, Names names) const {
    MessageFields fields = this->settings().fields;
    fields.*part = std::move(names);
    return this->with(&SourceSettings::fields, std::move(fields));
  }
};

/// The committed messages of these topics, each decoded into a `T`. The topics must exist when the job first starts.
template <class T>
TopicSource<T> source(Brokers brokers, std::initializer_list<std::string> topics) {
  return TopicSource<T>(SourceSettings{std::move(brokers), topics});
}

/// The same for one topic.
template <class T>
TopicSource<T> source(Brokers brokers, std::string topic) {
  return source<T>(std::move(brokers), {std::move(topic)});
}

/// The same for every topic that matches, now or later.
template <class T>
TopicSource<T> source(Brokers brokers, Pattern topics) {
  return TopicSource<T>(SourceSettings{std::move(brokers), {}, std::move(topics)});
}

}  // namespace flow::kafka
