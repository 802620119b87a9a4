#pragma once

#include <optional>
#include <vector>

#include "libflow/kafka/brokers.hpp"
#include "libflow/sql/connectors/row_format.hpp"

namespace flow::sql {

/// The key or the value of a table's messages, as a table with a plain `format` option.
struct PayloadTable {
  /// It has all the columns, but a key's are named as in the message.
  TableDefinition table;
  /// The columns that it holds, by their index.
  std::vector<std::uint32_t> columns;

  /// Those columns. Raw BYTES are given as a STRING, which is stored alike.
  Fields fields() const;
  RowFormat format() const { return RowFormat::of(table, fields()); }
};

/// What `key.*`, `value.*` and `format` say.
struct MessageTable {
  explicit MessageTable(const TableDefinition& table);

  std::optional<PayloadTable> key;
  PayloadTable value;
};

/// The options of both payloads.
std::vector<std::string> payload_options(const TableDefinition& table);

kafka::Brokers brokers_of(const TableDefinition& table);
/// The items of an option that has semicolons between them.
std::vector<std::string> items_of(const std::string& list);

std::shared_ptr<const AnySource> read_topics(const TableDefinition& table, const std::vector<std::uint32_t>& wanted);
Node write_topic(const TableDefinition& table, const TableWrite& write);

}  // namespace flow::sql
