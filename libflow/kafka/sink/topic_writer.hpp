#pragma once

#include <memory>
#include <optional>
#include <string>

#include "libflow/connectors/sink.hpp"
#include "libflow/kafka/cluster.hpp"
#include "libflow/kafka/messages/message_fields.hpp"

namespace flow::kafka {

struct SinkSettings {
  Brokers brokers;
  std::string topic;
  /// Without one, text is sent as it is, and anything else as JSON.
  std::optional<Format> format = {};
  MessageFields fields = {.key_in_value = true};
  bool exactly_once = true;
  std::string transactional_id_prefix = "flow";
  /// Empty for one that is named after the topic.
  std::string progress_topic = {};
};

SinkTraits traits_of(const SinkSettings& settings);
/// Has the settings use a new model of Kafka, and returns what reads the topic there.
RowReader switch_to_model(SinkSettings& settings);

/// Writes the records of one subtask, which a `Schema` describes.
class TopicWriter : public AnySinkWriter {
 public:
  /// Whether records should wait for now.
  virtual bool crowded() { return false; }
  virtual void write(const void* record) = 0;
};

/// Keeps references to all three.
std::unique_ptr<TopicWriter> open_writer(const SinkSettings& settings, const Schema& schema,
                                         const OperatorContext& context);

}  // namespace flow::kafka
