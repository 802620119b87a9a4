#include "libflow/kafka/messages/message_decoder.hpp"

#include <algorithm>

namespace flow::kafka {
namespace {

void* engaged(const Schema& type, void* value) {
  return type.kind == Schema::Kind::optional ? type.engage(value) : value;
}

/// Sets the value, or each of its fields, to null. Returns whether that is possible.
bool set_null(const Schema& type, void* value) {
  if (type.kind == Schema::Kind::optional) type.clear(value);
  return type.is_nullable() ||
         (type.is_composite() && std::ranges::all_of(type.fields, [&](const Schema::Field& field) {
            return set_null(field.type(), field.in(value));
          }));
}

}  // namespace

MessageDecoder::MessageDecoder(const RecordParts& parts, const FileInput& input, const TimeZone& zone)
    : parts_(parts), value_(parts.value.format, parts.value.type.without_optional(), input, zone) {
  if (parts.key) key_.emplace(parts.key->format, parts.key->type.without_optional(), input, zone);
}

bool MessageDecoder::decode(const Partition& partition, const MessageView& message, void* record) {
  if (const Schema::Field* topic = parts_.topic)
    *static_cast<std::string*>(engaged(topic->type(), topic->in(record))) = partition.topic;
  return (!key_ || set_part(*parts_.key, *key_, message.key, record)) &&
         set_part(parts_.value, value_, message.value, record) &&
         set_number(parts_.partition, partition.number, record) && set_number(parts_.offset, message.offset, record) &&
         set_time(message.time, record);
}

bool MessageDecoder::set_part(const Part& part, formats::PayloadDecoder& decoder,
                              std::optional<std::string_view> payload, void* record) {
  if (payload ? decoder.decode(*payload, engaged(part.type, part.in(record))) : set_null(part.type, part.in(record)))
    return true;
  fault_ = payload ? decoder.fault()
                   : formats::Fault{{}, "the message has no key; to allow that, make the field a std::optional"};
  return false;
}

bool MessageDecoder::set_number(const Schema::Field* field, std::int64_t number, void* record) {
  if (field == nullptr ||
      formats::store_integer(number, field->type().without_optional(), engaged(field->type(), field->in(record))))
    return true;
  fault_ = {field->name, std::to_string(number) + " is too large for the field"};
  return false;
}

bool MessageDecoder::set_time(std::optional<Timestamp> time, void* record) {
  const Schema::Field* field = parts_.timestamp;
  if (field == nullptr) return true;
  if (time) *static_cast<Timestamp*>(engaged(field->type(), field->in(record))) = *time;
  if (time || set_null(field->type(), field->in(record))) return true;
  fault_ = {field->name, "the message has no timestamp"};
  return false;
}

}  // namespace flow::kafka
