#pragma once

#include <optional>
#include <vector>

#include "libflow/sql/connectors/field_reader.hpp"

namespace flow::sql {

/// Which of a record's fields go to which columns of a source's batches.
struct RowMapping {
  struct Source {
    TableColumn column;
    /// Empty if the connector supplies the value.
    std::optional<std::size_t> field;
  };

  /// `stored` are the fields that records have.
  RowMapping(const TableDefinition& table, const Fields& stored, const std::vector<std::uint32_t>& wanted);

  RowFormat format;
  /// What the engine's decoders are to read.
  Schema schema;
  std::vector<Source> sources;
  std::vector<Type> types;
};

/// Turns the records that the engine's decoders find into rows. For one thread at a time.
class RowDecoder final : public RawRecord {
 public:
  /// Keeps a reference to `mapping`.
  RowDecoder(const RowMapping& mapping, const TimeZone& zone);

  /// Starts on a batch, and returns the record to give to the engine's reader.
  void* fill(RowBatch& rows);
  /// Sets what the connector supplies for a column from now on.
  void supply(std::size_t column, Value value) { supplied_[column] = std::move(value); }
  /// Ends the row whose record the reader has just given.
  void commit(Origin origin);

  bool take(std::span<const RawValue> fields, formats::Fault& fault) override;

 private:
  struct Slot {
    std::size_t field;
    std::size_t column;
    bool nullable;
    FieldReader reader;
  };

  bool refuse(const Slot& slot, Text text, const formats::Fault& why, formats::Fault& fault);

  const RowMapping& mapping_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> supplied_columns_;
  std::vector<Value> supplied_;
  /// The record of the format `raw`.
  std::string line_;
  RowBatch* rows_ = nullptr;
};

}  // namespace flow::sql
