#pragma once

#include <optional>

#include "libflow/kafka/messages/message_fields.hpp"

namespace flow::kafka {

/// The key or the value within a record. With `Format::text`, it is one scalar, and text is any bytes.
struct Part {
  Schema type;
  std::size_t offset = 0;
  Format format = Format::json_lines;

  void* in(void* record) const { return static_cast<std::byte*>(record) + offset; }
  const void* in(const void* record) const { return static_cast<const std::byte*>(record) + offset; }
};

/// `MessageFields`, looked up in a record's schema.
struct RecordParts {
  /// Throws an `Error` if a field is missing or of the wrong type.
  RecordParts(const Schema& record, const MessageFields& fields, std::optional<Format> value_format);

  std::optional<Part> key;
  Part value;
  // Null if unbound.
  const Schema::Field* timestamp;
  const Schema::Field* topic;
  const Schema::Field* partition;
  const Schema::Field* offset;
};

}  // namespace flow::kafka
