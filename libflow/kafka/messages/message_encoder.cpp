#include "libflow/kafka/messages/message_encoder.hpp"

#include "libflow/time/time_text.hpp"

namespace flow::kafka {
namespace {

const void* unless_null(const Schema& type, const void* value) {
  return type.kind == Schema::Kind::optional ? type.value_if_any(value) : value;
}

}  // namespace

// As a cell of CSV, a scalar other than text is just its text. No spreadsheet opens a message, so formulas stay.
MessageEncoder::PartEncoder::PartEncoder(const Part& part, const TimeZone& zone)
    : part_(part),
      type_(part.type.without_optional()),
      writer_(part.format == Format::text ? Format::csv : part.format, type_, zone, true) {}

std::optional<std::string_view> MessageEncoder::PartEncoder::encode(const void* record) {
  const void* value = unless_null(part_.type, part_.in(record));
  if (value == nullptr) return std::nullopt;
  if (part_.format == Format::text && type_.kind == Schema::Kind::text) return *static_cast<const std::string*>(value);
  text_.clear();
  writer_.append(value, text_);
  text_.pop_back();
  return text_;
}

MessageEncoder::MessageEncoder(const RecordParts& parts, const TimeZone& zone)
    : parts_(parts), value_(parts.value, zone) {
  if (parts.key) key_.emplace(*parts.key, zone);
}

MessageView MessageEncoder::encode(const void* record) {
  MessageView message{key_ ? key_->encode(record) : std::nullopt, value_.encode(record)};
  const Schema::Field* field = parts_.timestamp;
  if (const void* time = field != nullptr ? unless_null(field->type(), field->in(record)) : nullptr) {
    message.time = *static_cast<const Timestamp*>(time);
    // librdkafka takes 0 for "now".
    if (message.time <= Timestamp())
      throw Error("a Kafka message's time must be after the start of 1970, and not " + to_string(*message.time));
  }
  return message;
}

}  // namespace flow::kafka
