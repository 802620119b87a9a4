#include <algorithm>

#include <fmt/core.h>

#include "libflow/kafka/sink/topic_writer.hpp"
#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/kafka/message_table.hpp"
#include "libflow/sql/connectors/line_encoder.hpp"
#include "libflow/sql/connectors/row_sink.hpp"
#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {
namespace {

struct Outgoing {
  std::optional<std::string> key;
  std::optional<std::string> value;
  std::optional<Timestamp> timestamp;
};
BOOST_DESCRIBE_STRUCT(Outgoing, (), (key, value, timestamp))

/// Where a column of the table is in the rows that a sink gets.
std::size_t place_of(std::uint32_t column, const TableDefinition& table) {
  return static_cast<std::size_t>(
      std::ranges::count(std::span(table.columns).first(column), false, &TableColumn::is_virtual));
}

class PayloadEncoder {
 public:
  explicit PayloadEncoder(const PayloadTable& payload)
      : lines_(payload.fields(), payload.format(), places_of(payload)) {
    if (payload.format().input.format == Format::text) raw_place_ = places_of(payload).front();
  }

  void encode(const RowBatch& rows, std::uint32_t row, std::optional<std::string>& payload) {
    if (raw_place_ && rows.column(*raw_place_).is_null(row)) return payload.reset();
    std::string& text = payload ? *payload : payload.emplace();
    if (raw_place_) {
      text = rows.column(*raw_place_).get<Text>(row);
    } else {
      text.clear();
      lines_.append(rows, row, text);
      text.pop_back();
    }
  }

 private:
  static std::vector<std::size_t> places_of(const PayloadTable& payload) {
    std::vector<std::size_t> places(payload.columns.size());
    std::ranges::transform(payload.columns, places.begin(),
                           [&](std::uint32_t column) { return place_of(column, payload.table); });
    return places;
  }

  LineEncoder lines_;
  std::optional<std::size_t> raw_place_;
};

/// What only an INSERT finds fault with, since the table may be meant for reading.
void check_writable(const TableDefinition& table) {
  const TableOptions options(table);
  if (items_of(options.text("topic").value_or("")).size() != 1)
    throw Error("to be written, the table " + table.name + " needs exactly one 'topic'");
  for (const TableColumn& column : table.columns) {
    if (column.is_virtual || column.metadata.value_or("timestamp") == "timestamp") continue;
    throw Error(fmt::format("the metadata '{}' cannot be written\n  Declare the column {} VIRTUAL.", *column.metadata,
                            column.name));
  }
}

class TopicRowWriter final : public RowWriter {
 public:
  TopicRowWriter(const TableDefinition& table, const MessageTable& message, kafka::SinkSettings settings,
                 const OperatorContext& context)
      : settings_(std::move(settings)),
        topic_(open_writer(settings_, schema_of<Outgoing>(), context)),
        value_(message.value),
        zone_(context.options.time_zone) {
    if (message.key) key_.emplace(*message.key);
    for (std::uint32_t index = 0; index < table.columns.size(); ++index) {
      const TableColumn& column = table.columns[index];
      if (!column.metadata || column.is_virtual) continue;
      time_place_ = place_of(index, table);
      time_is_local_ = column.type.id == TypeId::timestamp;
    }
  }

  bool crowded() override { return topic_->crowded(); }

  void write(const RowBatch& rows, std::uint32_t row) override {
    if (key_) key_->encode(rows, row, message_.key);
    value_.encode(rows, row, message_.value);
    if (time_place_) message_.timestamp = time_in(rows.column(*time_place_), row);
    topic_->write(&message_);
  }

  Bytes prepare(const CheckpointOrder& checkpoint) override { return topic_->prepare(checkpoint); }
  void recover(std::span<const Bytes> prepared) override { topic_->recover(prepared); }
  void commit(const Bytes& prepared) override { topic_->commit(prepared); }

 private:
  std::optional<Timestamp> time_in(const Column& column, std::uint32_t row) const {
    if (column.is_null(row)) return std::nullopt;
    const Timestamp time = Timestamp::from_millis(column.get<Int>(row));
    return time_is_local_ ? time - zone_.offset_of(TimeZone().to_local(time)) : time;
  }

  kafka::SinkSettings settings_;
  std::unique_ptr<kafka::TopicWriter> topic_;
  std::optional<PayloadEncoder> key_;
  PayloadEncoder value_;
  TimeZone zone_;
  std::optional<std::size_t> time_place_;
  bool time_is_local_ = false;
  Outgoing message_;
};

}  // namespace

Node write_topic(const TableDefinition& table, const TableWrite&) {
  const TableOptions options(table);
  options.choice("sink.partitioner", {"default"});
  const std::vector<std::string> topics = items_of(options.text("topic").value_or(""));
  kafka::SinkSettings settings{brokers_of(table), topics.empty() ? "" : topics.front()};
  settings.fields = {.key = {"key"}, .value = "value", .timestamp = "timestamp"};
  settings.exactly_once =
      options.choice("sink.delivery-guarantee", {"exactly-once", "at-least-once", "none"}) == "exactly-once";
  settings.transactional_id_prefix =
      options.text("sink.transactional-id-prefix").value_or(settings.transactional_id_prefix);
  settings.progress_topic = options.text("sink.progress-topic").value_or("");

  const MessageTable message(table);
  if (message.key) message.key->format();
  return row_sink(written_fields(table), traits_of(settings), [=](const OperatorContext& context) {
    check_writable(table);
    return std::make_unique<TopicRowWriter>(table, message, settings, context);
  });
}

}  // namespace flow::sql
