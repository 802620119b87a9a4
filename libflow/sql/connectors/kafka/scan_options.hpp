#pragma once

#include "libflow/kafka/source/source_settings.hpp"
#include "libflow/sql/connectors/table.hpp"

namespace flow::sql {

/// Which messages a table reads. How they become records is left to the caller.
kafka::SourceSettings scan_of(const TableDefinition& table);

}  // namespace flow::sql
