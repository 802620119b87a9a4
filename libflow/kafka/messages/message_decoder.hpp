#pragma once

#include <optional>

#include "libflow/formats/payload_decoder.hpp"
#include "libflow/kafka/cluster.hpp"
#include "libflow/kafka/messages/record_parts.hpp"

namespace flow::kafka {

/// Turns messages into records. For one thread at a time.
class MessageDecoder {
 public:
  /// Keeps references to `parts` and `input`.
  MessageDecoder(const RecordParts& parts, const FileInput& input, const TimeZone& zone);

  /// Whether it is a tombstone, and the record's value cannot be null.
  bool holds_no_record(const MessageView& message) const { return !message.value && !parts_.value.type.is_nullable(); }
  [[nodiscard]] bool decode(const Partition& partition, const MessageView& message, void* record);

  const formats::Fault& fault() const { return fault_; }

 private:
  bool set_part(const Part& part, formats::PayloadDecoder& decoder, std::optional<std::string_view> payload,
                void* record);
  bool set_number(const Schema::Field* field, std::int64_t number, void* record);
  bool set_time(std::optional<Timestamp> time, void* record);

  const RecordParts& parts_;
  formats::Fault fault_;
  std::optional<formats::PayloadDecoder> key_;
  formats::PayloadDecoder value_;
};

}  // namespace flow::kafka
