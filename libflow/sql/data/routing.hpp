#pragma once

#include <cstdint>
#include <vector>

#include "libflow/runtime/partitioner.hpp"

namespace flow::sql {

// Partitioners of `RowBatch`es.

/// By `key_group_of` the encoded values in these columns. With none, all rows go to the owner of the empty key.
PartitionerFactory by_columns(std::vector<std::uint32_t> columns);
/// Deals out inserts in turn. Where a stream has updates, route it by its key or by all its columns.
PartitionerFactory rows_in_turn();

}  // namespace flow::sql
