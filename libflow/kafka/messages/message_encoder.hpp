#pragma once

#include <optional>
#include <string>

#include "libflow/formats/record_writer.hpp"
#include "libflow/kafka/cluster.hpp"
#include "libflow/kafka/messages/record_parts.hpp"

namespace flow::kafka {

/// Turns records into messages. For one thread at a time.
class MessageEncoder {
 public:
  /// Keeps a reference to `parts`.
  MessageEncoder(const RecordParts& parts, const TimeZone& zone);

  /// The message lasts until the next call, and no longer than the record.
  MessageView encode(const void* record);

 private:
  class PartEncoder {
   public:
    PartEncoder(const Part& part, const TimeZone& zone);
    std::optional<std::string_view> encode(const void* record);

   private:
    const Part& part_;
    const Schema& type_;
    RecordWriter writer_;
    std::string text_;
  };

  const RecordParts& parts_;
  std::optional<PartEncoder> key_;
  PartEncoder value_;
};

}  // namespace flow::kafka
