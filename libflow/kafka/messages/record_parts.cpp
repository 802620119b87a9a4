#include "libflow/kafka/messages/record_parts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow::kafka {
namespace {

using Kind = Schema::Kind;

const Schema::Field& field_named(const Schema& record, const std::string& name) {
  const auto found = std::ranges::find(record.fields, name, &Schema::Field::name);
  if (found == record.fields.end())
    throw Error(fmt::format("the record has no field \"{}\" for a part of a Kafka message", name));
  return *found;
}

const Schema::Field* bound(const Schema& record, const std::string& name, Kind kind, std::string_view holding) {
  if (name.empty()) return nullptr;
  const Schema::Field& field = field_named(record, name);
  if (field.type().without_optional().kind != kind)
    throw Error(fmt::format("the field \"{}\" cannot hold {}", name, holding));
  return &field;
}

Part part_of(Schema type, std::size_t offset, Format format) {
  if (format == Format::text && type.fields.size() == 1)
    return part_of(type.fields[0].type(), offset + type.fields[0].offset, format);
  if (format == Format::text && !type.without_optional().is_scalar()) {
    throw Error(
        "a raw key or value of a Kafka message is one field, such as a std::string\n  Use JSON or CSV for more.");
  }
  return {std::move(type), offset, format};
}

Part key_of(const Schema& record, const MessageFields& fields) {
  Schema key = record;
  key.fields.clear();
  for (const std::string& name : fields.key) key.fields.push_back(field_named(record, name));
  const bool is_one_scalar = key.fields.size() == 1 && key.fields[0].type().without_optional().is_scalar();
  return part_of(std::move(key), 0, fields.key_format.value_or(is_one_scalar ? Format::text : Format::json_lines));
}

Part value_of(const Schema& record, const MessageFields& fields, std::optional<Format> format) {
  Schema value = fields.value.empty() ? record : field_named(record, fields.value).type();
  const std::size_t offset = fields.value.empty() ? 0 : field_named(record, fields.value).offset;
  std::vector others{fields.timestamp, fields.topic, fields.partition, fields.offset};
  if (!fields.key_in_value) others.insert(others.end(), fields.key.begin(), fields.key.end());
  if (fields.value.empty()) {
    std::erase_if(value.fields, [&](const Schema::Field& field) { return std::ranges::contains(others, field.name); });
  }
  const bool is_text = value.without_optional().kind == Kind::text;
  return part_of(std::move(value), offset, format.value_or(is_text ? Format::text : Format::json_lines));
}

}  // namespace

RecordParts::RecordParts(const Schema& record, const MessageFields& fields, std::optional<Format> value_format)
    : key(fields.key.empty() ? std::nullopt : std::optional(key_of(record, fields))),
      value(value_of(record, fields, value_format)),
      timestamp(bound(record, fields.timestamp, Kind::timestamp, "a message's time, which is a flow::Timestamp")),
      topic(bound(record, fields.topic, Kind::text, "a topic's name, which is text")),
      partition(bound(record, fields.partition, Kind::integer, "a partition, which is an integer")),
      offset(bound(record, fields.offset, Kind::integer, "an offset, which is an integer")) {}

}  // namespace flow::kafka
