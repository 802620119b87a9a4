#pragma once

#include <functional>
#include <memory>

#include "libflow/connectors/part_writer.hpp"
#include "libflow/sql/connectors/row_format.hpp"

namespace flow::sql {

/// A sink's writer, for one subtask.
class RowWriter : public AnySinkWriter {
 public:
  /// Whether rows should wait for now.
  virtual bool crowded() { return false; }
  /// An `Error` that it throws is told with the row's origin.
  virtual void write(const RowBatch& rows, std::uint32_t row) = 0;
};

using OpenRowWriter = std::function<std::unique_ptr<RowWriter>(const OperatorContext&)>;

/// A sink of rows with these fields. In a simulation, files stand in for it that hold the table which its rows make.
Node row_sink(const Fields& fields, const SinkTraits& traits, OpenRowWriter open);

/// Rows in files.
struct RowFiles {
  FileOutput output;
  Fields fields;
  RowFormat format;
  /// The fields that files hold.
  Fields stored = fields;
  /// Those that name their folders.
  std::vector<std::string> partitioned_by = {};
  std::string null_partition = {};
  bool shows_change = false;
};

Node file_sink(RowFiles files);

/// JSON as results and late rows have it.
RowFormat plain_json();

}  // namespace flow::sql
