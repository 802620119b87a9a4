#include "libflow/sql/connectors/kafka/message_table.hpp"

#include <algorithm>
#include <ranges>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {
namespace {

constexpr Text property_prefix = "properties.";

std::string value_prefix(const TableDefinition& table) {
  return table.options.contains("value.format") ? "value." : "";
}

TableDefinition with_options_under(const std::string& prefix, TableDefinition table) {
  for (const auto& [key, value] : std::exchange(table.options, {})) {
    if (key.starts_with(prefix)) table.options[key.substr(prefix.size())] = value;
  }
  return table;
}

PayloadTable payload_under(const std::string& prefix, const TableDefinition& table) {
  PayloadTable payload{with_options_under(prefix, table), {}};
  // No spreadsheet opens a message.
  payload.table.options.try_emplace("csv.guard-formulas", "false");
  return payload;
}

std::optional<PayloadTable> key_of(const TableDefinition& table) {
  const TableOptions options(table);
  if (!options.text("key.format") && !options.text("key.fields")) return std::nullopt;
  options.required("key.format");
  PayloadTable key = payload_under("key.", table);
  const std::string prefix = options.text("key.fields-prefix").value_or("");
  for (const std::string& name : items_of(options.required("key.fields"))) {
    const auto column = std::ranges::find(table.columns, name, &TableColumn::name);
    if (column == table.columns.end() || column->metadata)
      options.refuse("key.fields", "names " + name + ", which is no physical column");
    if (!name.starts_with(prefix)) options.refuse("key.fields-prefix", "is not the start of " + name);
    key.columns.push_back(static_cast<std::uint32_t>(column - table.columns.begin()));
    key.table.columns[key.columns.back()].name = name.substr(prefix.size());
  }
  if (key.columns.empty()) options.refuse("key.fields", "names no column");
  return key;
}

PayloadTable value_of(const TableDefinition& table, const std::optional<PayloadTable>& key) {
  const bool except_key = TableOptions(table).choice("value.fields-include", {"ALL", "EXCEPT_KEY"}) != "ALL";
  PayloadTable value = payload_under(value_prefix(table), table);
  for (std::uint32_t index = 0; index < table.columns.size(); ++index) {
    const bool left_to_key = except_key && key && std::ranges::contains(key->columns, index);
    if (!table.columns[index].metadata && !left_to_key) value.columns.push_back(index);
  }
  if (value.columns.empty()) throw Error("the table " + table.name + " has no column for its messages' values to hold");
  return value;
}

std::vector<std::string> options_of(const TableDefinition& table) {
  std::vector<std::string> keys = payload_options(table);
  keys.insert(keys.end(),
              {"topic", "topic-pattern", "properties.bootstrap.servers", "properties.group.id", "properties-file",
               "scan.startup.mode", "scan.startup.specific-offsets", "scan.startup.timestamp-millis",
               "scan.bounded.mode", "scan.bounded.specific-offsets", "scan.bounded.timestamp-millis",
               "scan.topic-partition-discovery.interval", "scan.skip-lost", "sink.delivery-guarantee",
               "sink.transactional-id-prefix", "sink.progress-topic", "sink.partitioner", "sink.parallelism"});
  for (const auto& [key, value] : table.options) {
    if (key.starts_with(property_prefix) && !std::ranges::contains(keys, key)) keys.push_back(key);
  }
  return keys;
}

}  // namespace

Fields PayloadTable::fields() const {
  const bool is_raw = TableOptions(table).choice("format", {"json", "csv", "raw"}) == "raw";
  Fields fields;
  for (const std::uint32_t index : columns) {
    const TableColumn& column = table.columns[index];
    fields.push_back({column.name, is_raw && column.type.id == TypeId::binary ? Type::string() : column.type});
  }
  return fields;
}

MessageTable::MessageTable(const TableDefinition& table) : key(key_of(table)), value(value_of(table, key)) {}

std::vector<std::string> payload_options(const TableDefinition& table) {
  std::vector<std::string> keys{"key.format", "key.fields", "key.fields-prefix", "value.fields-include"};
  const auto add = [&](const std::string& prefix) {
    for (const std::string& key : RowFormat::options(with_options_under(prefix, table))) keys.push_back(prefix + key);
  };
  add(value_prefix(table));
  if (table.options.contains("key.format")) add("key.");
  return keys;
}

kafka::Brokers brokers_of(const TableDefinition& table) {
  const TableOptions options(table);
  kafka::Brokers brokers("");
  if (const auto path = options.text("properties-file")) brokers = brokers.with_file(*path);
  for (const auto& [name, value] : with_options_under(std::string(property_prefix), table).options)
    brokers = brokers.with(name, value);
  if (brokers.servers.empty()) options.required("properties.bootstrap.servers");
  return brokers;
}

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  for (const auto item : std::views::split(list, ';'))
    items.emplace_back(formats::trimmed(Text(item.begin(), item.end())));
  std::erase(items, "");
  return items;
}

Connector kafka_connector() {
  return {.name = "kafka",
          .options = options_of,
          .metadata = {{"topic", Type::string()},
                       {"partition", Type::integer()},
                       {"offset", Type::bigint()},
                       {"timestamp", Type::timestamp_ltz()},
                       {"timestamp", Type::timestamp()}},
          .source = read_topics,
          .sink = write_topic};
}

}  // namespace flow::sql
