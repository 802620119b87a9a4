#pragma once

#include <cstdint>
#include <vector>

#include "libflow/runtime/partitioner.hpp"
#include "libflow/sql/data/row_batch.hpp"

namespace flow::sql {

// Partitioners of `RowBatch`es.

/// By `key_group_of` the encoded values in these columns. With none, all rows go to the owner of the empty key. Given
/// the columns' types, it can name a frequent key.
PartitionerFactory by_columns(std::vector<std::uint32_t> columns, std::vector<Type> types = {});
/// Deals out inserts in turn. Where a stream has updates, route it by its key or by all its columns.
PartitionerFactory rows_in_turn();

/// Such as `7` or `(7, north)`, for `Partitioner::key_at`. Empty without types.
std::optional<std::string> key_text_of(const RowBatch& batch, std::uint32_t row, std::span<const std::uint32_t> columns,
                                       std::span<const Type> types);

}  // namespace flow::sql
