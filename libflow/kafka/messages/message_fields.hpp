#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"

namespace flow::kafka {

/// Which fields of a record hold which parts of a message. An empty name binds nothing.
struct MessageFields {
  std::vector<std::string> key = {};
  /// Without one, a single scalar is its text, and anything else is JSON.
  std::optional<Format> key_format = {};
  /// Whether the value has the key's fields too.
  bool key_in_value = false;
  /// The field that is the whole value. Without one, the value has all fields that are not bound to anything else.
  std::string value = {};
  std::string timestamp = {};
  std::string topic = {};
  std::string partition = {};
  std::string offset = {};
};

/// A message with all that Kafka knows of it.
template <class T>
struct Message {
  std::optional<std::string> key;
  T value{};
  Timestamp timestamp;
  std::string topic;
  std::int32_t partition = 0;
  std::int64_t offset = 0;

  BOOST_DESCRIBE_CLASS(Message, (), (key, value, timestamp, topic, partition, offset), (), ())
};

/// For a record that has the fields of a `Message`.
inline MessageFields fields_of_message() {
  return {.key = {"key"},
          .value = "value",
          .timestamp = "timestamp",
          .topic = "topic",
          .partition = "partition",
          .offset = "offset"};
}

}  // namespace flow::kafka
