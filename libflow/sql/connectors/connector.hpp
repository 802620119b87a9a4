#pragma once

// To add a connector, fill in a `Connector` in a file of its own, and list it in table.cpp.

#include <memory>
#include <string>
#include <vector>

#include "libflow/sql/connectors/table.hpp"

namespace flow::sql {

struct Connector {
  /// What `'connector' =` says.
  std::string name;
  /// The options that a table may have, besides `connector`. Any other is refused.
  std::vector<std::string> (*options)(const TableDefinition&);
  /// What METADATA columns can read. A name may come with several types.
  Fields metadata = {};
  // Null if it cannot be read, or written. Neither may reach outside the process: CREATE TABLE calls them as a check.
  std::shared_ptr<const AnySource> (*source)(const TableDefinition&,
                                             const std::vector<std::uint32_t>& wanted) = nullptr;
  Node (*sink)(const TableDefinition&, const TableWrite&) = nullptr;
  bool takes_updates = false;
  /// Whether it has PARTITIONED BY and INSERT OVERWRITE.
  bool has_folders = false;
};

Connector blackhole_connector();
Connector datagen_connector();
Connector filesystem_connector();
Connector kafka_connector();
Connector print_connector();
Connector socket_connector();
Connector stdin_connector();

/// The columns that a sink is given.
Fields written_fields(const TableDefinition& table);

}  // namespace flow::sql
