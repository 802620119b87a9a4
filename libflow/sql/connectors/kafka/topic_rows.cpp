#include <algorithm>

#include <fmt/core.h>

#include "libflow/formats/payload_decoder.hpp"
#include "libflow/sql/connectors/kafka/message_table.hpp"
#include "libflow/sql/connectors/kafka/scan_options.hpp"
#include "libflow/sql/connectors/row_decoder.hpp"

namespace flow::sql {
namespace {

struct Fetched {
  std::optional<std::string> key;
  std::string value;
  std::optional<Timestamp> timestamp;
  std::string topic;
  std::int32_t partition = 0;
  std::int64_t offset = 0;
};
BOOST_DESCRIBE_STRUCT(Fetched, (), (key, value, timestamp, topic, partition, offset))

/// Which columns of a source's batches come from where.
struct MessageMapping {
  MessageMapping(const MessageTable& message, const std::vector<std::uint32_t>& wanted)
      : value(message.value.table, message.value.fields(), wanted) {
    std::vector<std::uint32_t> from_key;
    for (std::size_t place = 0; place < wanted.size(); ++place) {
      const auto& [column, field] = value.sources[place];
      if (field) continue;
      (column.metadata ? metadata_places : key_places).push_back(place);
      if (!column.metadata) from_key.push_back(wanted[place]);
    }
    if (!from_key.empty()) key.emplace(message.key->table, message.key->fields(), from_key);
  }

  RowMapping value;
  /// Of the columns that only the key holds.
  std::optional<RowMapping> key;
  std::vector<std::size_t> key_places;
  std::vector<std::size_t> metadata_places;
};

class PayloadRows {
 public:
  PayloadRows(const RowMapping& mapping, const TimeZone& zone)
      : rows(mapping, zone),
        payloads_(*mapping.format.input.format, mapping.schema, mapping.format.input, zone),
        is_raw_string_(!mapping.format.input.declared &&
                       std::ranges::any_of(mapping.sources, [](const RowMapping::Source& source) {
                         return source.field && source.column.type.id == TypeId::string;
                       })) {}

  /// `record` is what `rows.fill` gave.
  std::optional<formats::Fault> fault_in(Text payload, void* record) {
    if (is_raw_string_ && !simdjson::validate_utf8(payload))
      return formats::Fault{{}, formats::excerpt(payload) + " is not UTF-8; declare it as BYTES"};
    return payloads_.decode(payload, record) ? std::nullopt : std::optional(payloads_.fault());
  }

  RowDecoder rows;

 private:
  formats::PayloadDecoder payloads_;
  bool is_raw_string_;
};

class Reader final : public AnySplitReader {
 public:
  Reader(std::unique_ptr<RecordReader> messages, const MessageMapping& mapping, const TimeZone& zone)
      : messages_(std::move(messages)), mapping_(mapping), zone_(zone), value_(mapping.value, zone) {
    if (mapping.key) key_.emplace(*mapping.key, zone);
  }

  ReadStatus serve(const ReadRequest& request) override {
    void* const record = value_.rows.fill(rows_of(request.records));
    for (std::uint32_t left = request.wanted; left > 0 && !request.records.full(); --left) {
      // Any message fits a `Fetched`, so none is bad yet.
      const RecordReader::Outcome outcome = messages_->next(&message_);
      if (outcome != RecordReader::Outcome::record) return status_for(outcome);
      if (key_ && !supply_key(request)) continue;
      if (const auto fault = value_.fault_in(message_.value, record)) {
        reject(*fault, mapping_.value, request);
        continue;
      }
      for (const std::size_t place : mapping_.metadata_places)
        value_.rows.supply(place, metadata(mapping_.value.sources[place].column));
      value_.rows.commit(Origin(request.split, messages_->record_offset()));
    }
    return ReadStatus::more;
  }

  Bytes position() const override { return messages_->position(); }

 private:
  bool supply_key(const ReadRequest& request) {
    key_row_.clear();
    if (message_.key) {
      if (const auto fault = key_->fault_in(*message_.key, key_->rows.fill(key_row_)))
        return reject(*fault, *mapping_.key, request), false;
      key_->rows.commit({});
    }
    for (std::size_t index = 0; index < mapping_.key_places.size(); ++index) {
      const TableColumn& column = mapping_.value.sources[mapping_.key_places[index]].column;
      if (!message_.key && !column.nullable)
        return reject({column.name, "is NOT NULL, but the message has no key"}, *mapping_.key, request), false;
      value_.rows.supply(mapping_.key_places[index], message_.key ? key_row_.column(index).value(0) : Value());
    }
    return true;
  }

  Value metadata(const TableColumn& column) const {
    const Text name = *column.metadata;
    if (name == "topic") return message_.topic;
    if (name == "partition") return Int{message_.partition};
    if (name == "offset") return message_.offset;
    if (!message_.timestamp) return {};
    const Timestamp time = *message_.timestamp;
    return (column.type.id == TypeId::timestamp ? time + zone_.offset_at(time) : time).millis();
  }

  void reject(const formats::Fault& fault, const RowMapping& part, const ReadRequest& request) const {
    if (part.format.ignores_errors) return;
    request.reject({kafka::to_string({message_.topic, message_.partition}), messages_->record_offset(), fault.column,
                    fault.cause, message_.value});
  }

  std::unique_ptr<RecordReader> messages_;
  const MessageMapping& mapping_;
  TimeZone zone_;
  PayloadRows value_;
  std::optional<PayloadRows> key_;
  RowBatch key_row_;
  Fetched message_;
};

class TopicRows final : public WithSplitsOf<AnySource> {
 public:
  TopicRows(std::shared_ptr<const RecordInput> input, std::shared_ptr<const MessageMapping> mapping)
      : WithSplitsOf(std::move(input)), mapping_(std::move(mapping)) {}

  std::unique_ptr<AnySplitReader> open_any(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Reader>(input_->open(split, context), *mapping_, context.options.time_zone);
  }

  std::shared_ptr<const AnySource> for_subtask(const OperatorContext& context) const override {
    return std::make_shared<const TopicRows>(input_->for_subtask(context), mapping_);
  }

 private:
  std::shared_ptr<const MessageMapping> mapping_;
};

}  // namespace

std::shared_ptr<const AnySource> read_topics(const TableDefinition& table, const std::vector<std::uint32_t>& wanted) {
  kafka::SourceSettings scan = scan_of(table);
  scan.fields = kafka::fields_of_message();
  return std::make_shared<const TopicRows>(make_input(scan, schema_of<Fetched>()),
                                           std::make_shared<const MessageMapping>(MessageTable(table), wanted));
}

}  // namespace flow::sql
