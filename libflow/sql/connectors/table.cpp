#include "libflow/sql/connectors/table.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "libflow/sql/connectors/connector.hpp"
#include "libflow/sql/connectors/table_options.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/functions/casts.hpp"

namespace flow::sql {
namespace {

const Connector& connector_of(const TableDefinition& table) {
  static const std::vector<Connector> connectors = {
      filesystem_connector(), datagen_connector(), print_connector(),
      blackhole_connector(),  socket_connector(),  stdin_connector(),
#ifdef FLOW_WITH_KAFKA
      kafka_connector(),
#endif
  };
  std::vector<std::string> names(connectors.size());
  std::ranges::transform(connectors, names.begin(), &Connector::name);
  const TableOptions options(table);
  options.required("connector");
  return *std::ranges::find(connectors, options.choice("connector", names), &Connector::name);
}

void check_keys(const TableDefinition& table, const Connector& connector) {
  const std::vector<std::string> known = connector.options(table);
  for (const auto& [key, value] : table.options) {
    if (key == "connector" || std::ranges::contains(known, key)) continue;
    std::string hint = did_you_mean(key, known);
    if (hint.empty() && !known.empty()) hint = fmt::format("\n  It has '{}'.", fmt::join(known, "', '"));
    throw OptionError(key, fmt::format("the connector {} has no option '{}'{}", connector.name, key, hint));
  }
}

void check_metadata(const TableColumn& column, const Connector& connector) {
  const auto known = std::ranges::find(connector.metadata, *column.metadata, &Field::name);
  if (known == connector.metadata.end()) {
    std::vector<std::string> keys(connector.metadata.size());
    std::ranges::transform(connector.metadata, keys.begin(), &Field::name);
    throw Error(fmt::format("the connector {} has no metadata '{}'{}", connector.name, *column.metadata,
                            did_you_mean(*column.metadata, keys)));
  }
  const auto fits = [&](const Field& field) {
    return field.name == known->name && keeps_values(field.type, column.type);
  };
  if (std::ranges::none_of(connector.metadata, fits)) {
    throw Error(
        fmt::format("the metadata '{}' is {}, not {}", known->name, to_string(known->type), to_string(column.type)));
  }
}

}  // namespace

void check_table(const TableDefinition& table) {
  const Connector& connector = connector_of(table);
  check_keys(table, connector);
  for (const TableColumn& column : table.columns) {
    if (column.metadata) check_metadata(column, connector);
  }
  if (!table.partitioned_by.empty() && !connector.has_folders)
    throw Error("the connector " + connector.name + " has no partitions");
  std::vector<std::uint32_t> all(table.columns.size());
  std::ranges::iota(all, 0);
  if (connector.source != nullptr) connector.source(table, all);
  if (connector.sink != nullptr) connector.sink(table, {});
}

std::shared_ptr<const AnySource> table_source(const TableDefinition& table, std::vector<std::uint32_t> wanted) {
  const Connector& connector = connector_of(table);
  if (connector.source == nullptr) {
    throw Error(fmt::format("the table {} cannot be read: the connector {} only writes", table.name, connector.name));
  }
  return connector.source(table, wanted);
}

void load_table(const AnySource& source, const OperatorContext& context, RowBatch& out) {
  const std::function<void(const BadRecord&)> stop = [](const BadRecord& record) { throw Error(to_string(record)); };
  std::vector<Mark> watermarks;
  RowBatch rows;
  RowRange range;
  for (const Bytes& split : source.list_splits(context)) {
    const std::unique_ptr<AnySplitReader> reader = source.open_any(split, context);
    for (ReadStatus status{}; status != ReadStatus::ended; rows.clear()) {
      status = reader->serve({rows, SplitId{}, rows.room(), stop, watermarks});
      out.shape_like(rows.columns()).append(rows, range(0, rows.size()));
    }
  }
}

Node table_sink(const TableDefinition& table, const TableWrite& write) {
  const Connector& connector = connector_of(table);
  if (connector.sink == nullptr) {
    throw Error(fmt::format("the table {} cannot be written: the connector {} only reads", table.name, connector.name));
  }
  if (write.updating && !connector.takes_updates) {
    throw Error(
        fmt::format("the table {} takes only inserts, but the query updates and deletes rows\n"
                    "  Aggregate in a window, or SET 'execution.runtime-mode' = 'batch' to write only the final rows.",
                    table.name));
  }
  if (write.overwrite && !connector.has_folders)
    throw Error("the connector " + connector.name + " has no INSERT OVERWRITE");
  Node node = connector.sink(table, write);
  if (const auto subtasks = TableOptions(table).number("sink.parallelism", 1, max_parallelism);
      subtasks && !node.single) {
    node.parallelism = *subtasks;
  }
  return node;
}

Fields written_fields(const TableDefinition& table) {
  Fields fields;
  for (const TableColumn& column : table.columns) {
    if (!column.is_virtual) fields.push_back({column.name, column.type});
  }
  return fields;
}

}  // namespace flow::sql
