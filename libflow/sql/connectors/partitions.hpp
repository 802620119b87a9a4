#pragma once

// Folders such as `day=2024-01-31/region=EU`, as Flink and Hive name them.

#include <optional>
#include <string>
#include <vector>

#include "libflow/sql/data/json_printer.hpp"
#include "libflow/sql/data/row_batch.hpp"

namespace flow::sql {

class PartitionNamer {
 public:
  /// `null_name` stands for NULL and for empty text.
  PartitionNamer(const Fields& fields, const std::vector<std::string>& keys, std::string null_name);

  /// Empty if there are no keys. It lasts until the next call.
  Text of(const RowBatch& rows, std::uint32_t row);

 private:
  struct Key {
    std::size_t column;
    Field field;
  };

  std::vector<Key> keys_;
  std::string null_name_;
  JsonPrinter values_;
  std::string value_;
  std::string path_;
};

/// The value that a file's innermost folder for `key` has.
std::optional<std::string> partition_value(Text path, Text key);

}  // namespace flow::sql
