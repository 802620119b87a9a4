#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "libflow/formats/schema.hpp"

namespace flow::formats {

/// A collection or an optional struct has no fixed columns, so its cell holds JSON.
enum class Holds : std::uint8_t { text, other_scalar, json };

/// A part of a record that takes one cell.
struct Column {
  /// `value.count` for a nested field. A record that is not a struct goes by `value`.
  std::string path;
  std::size_t offset = 0;
  const Schema* type = nullptr;
  Holds holds = Holds::other_scalar;

  void* in(void* record) const { return static_cast<std::byte*>(record) + offset; }
  const void* in(const void* record) const { return static_cast<const std::byte*>(record) + offset; }
};

/// Flattens nested structs and tuples. There is always at least one column.
std::vector<Column> columns_of(const Schema& record);

}  // namespace flow::formats
