#include "libflow/kafka/messages/message_decoder.hpp"

#include <cstring>

#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/csv/csv_decoder.hpp"

namespace flow::kafka {
namespace {

using namespace formats;

/// Messages have no header, and no neighbors to tell their dialect by.
CsvLayout by_position(const Schema& type, const FileInput& input) {
  CsvLayout layout;
  layout.dialect.separator = input.separator.value_or(',');
  for (const Column& column : columns_of(type)) layout.columns.push_back({column, layout.columns.size(), column.path});
  layout.least_cells = layout.most_cells = layout.columns.size();
  if (layout.dialect.separator == ';') layout.decimal_mark = DecimalMark::unknown;
  if (input.decimal_mark) layout.decimal_mark = stated_mark(*input.decimal_mark);
  return layout;
}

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

class MessageDecoder::PartDecoder {
 public:
  PartDecoder(const Part& part, const FileInput& input, const TimeZone& zone, Fault& fault)
      : part_(part),
        type_(part.type.without_optional()),
        layout_(by_position(type_, input)),
        scanner_(layout_.dialect),
        csv_(layout_, input, zone),
        json_(type_, input, zone),
        scalars_(input, zone),
        fault_(fault) {}

  bool decode(std::optional<std::string_view> bytes, void* record) {
    if (!bytes)
      return set_null(part_.type, part_.in(record)) ||
             fail({{}, "the message has no key; to allow that, make the field a std::optional"});
    void* value = engaged(part_.type, part_.in(record));
    switch (part_.format) {
      case Format::json_lines: return json_.decode_line(padded(*bytes), value) || fail(json_.fault());
      case Format::csv: return decode_csv(padded(*bytes), value);
      case Format::text: break;
    }
    return scalars_.parse(*bytes, type_, value, layout_.decimal_mark) || fail({{}, scalars_.cause()});
  }

 private:
  /// As if in a `FileWindow`.
  std::string_view padded(std::string_view bytes) {
    if (buffer_.size() < bytes.size() + FileWindow::padding) buffer_.resize(bytes.size() + FileWindow::padding);
    std::memcpy(buffer_.data(), bytes.data(), bytes.size());
    std::memset(&buffer_[bytes.size()], ' ', FileWindow::padding);
    return {buffer_.data(), bytes.size()};
  }

  bool decode_csv(std::string_view row, void* value) {
    if (!trimmed(row.substr(scanner_.scan(row))).empty()) return fail({{}, "the message holds more than one row"});
    return csv_.decode(scanner_, value) || fail(csv_.fault());
  }

  bool fail(Fault fault) {
    fault_ = std::move(fault);
    return false;
  }

  const Part& part_;
  const Schema& type_;
  CsvLayout layout_;
  RowScanner scanner_;
  CsvDecoder csv_;
  JsonDecoder json_;
  ScalarParser scalars_;
  std::string buffer_;
  Fault& fault_;
};

MessageDecoder::MessageDecoder(const RecordParts& parts, const FileInput& input, const TimeZone& zone)
    : parts_(parts),
      key_(parts.key ? std::make_unique<PartDecoder>(*parts.key, input, zone, fault_) : nullptr),
      value_(std::make_unique<PartDecoder>(parts.value, input, zone, fault_)) {}

MessageDecoder::~MessageDecoder() = default;

bool MessageDecoder::decode(const Partition& partition, const MessageView& message, void* record) {
  if (const Schema::Field* topic = parts_.topic)
    *static_cast<std::string*>(engaged(topic->type(), topic->in(record))) = partition.topic;
  return (!key_ || key_->decode(message.key, record)) && value_->decode(message.value, record) &&
         set_number(parts_.partition, partition.number, record) && set_number(parts_.offset, message.offset, record) &&
         set_time(message.time, record);
}

bool MessageDecoder::set_number(const Schema::Field* field, std::int64_t number, void* record) {
  if (field == nullptr ||
      store_integer(number, field->type().without_optional(), engaged(field->type(), field->in(record))))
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
