#pragma once

// The operators between typed streams and those of rows.

#include <optional>
#include <string>
#include <vector>

#include "libflow/runtime/replay.hpp"
#include "libflow/sql/bridge/record_values.hpp"
#include "libflow/sql/expressions/evaluator.hpp"

namespace flow::sql {

/// A record's fields as a table's columns. A record that is no struct or tuple is the one column `value`.
struct RecordColumns {
  explicit RecordColumns(const Schema& record);

  struct Part {
    std::size_t offset;
    const Schema* schema;
  };

  std::vector<Part> parts;
  /// One more than `parts` if a column is added for the event time.
  Fields fields;
  std::optional<std::uint32_t> event_time;
};

class RecordsToRowsBase : public Operator {
 protected:
  RecordsToRowsBase(const OperatorSetup& setup, RecordColumns columns);

  /// Returns whether there is room for more.
  bool append(const void* record, Timestamp time, Origin origin);

 private:
  RecordColumns columns_;
  std::vector<Type> types_;
  std::string scratch_;
};

template <class T>
class RecordsToRows final : public RecordsToRowsBase {
 public:
  RecordsToRows(const OperatorSetup& setup, const RecordColumns& columns) : RecordsToRowsBase(setup, columns) {}

  Progress process(Input& input) override {
    return replay<T>(*this, input,
                     [this](const Record<T>& record) { return append(&record.value, record.time, record.origin); });
  }
};

/// How a query's rows become records.
struct RecordMaking {
  RecordColumns columns;
  /// For each part, and then for the event time if records are to have it.
  std::vector<Expression> values;
};

class RowsToRecordsBase : public Operator {
 public:
  Progress process(Input& input) final;

 protected:
  RowsToRecordsBase(const OperatorSetup& setup, const RecordMaking& making);

  /// The next record, to fill in place.
  virtual void* slot(Change change) = 0;
  virtual void commit_slot(Timestamp time, Origin origin) = 0;

 private:
  void emit(const RowBatch& rows, Columns values, std::uint32_t row);

  RecordColumns columns_;
  Evaluator evaluator_;
  RowRange range_;
};

/// A change to the result of an updating query.
template <class T>
struct Changed {
  Change change = Change::insert;
  T row{};

  BOOST_DESCRIBE_CLASS(Changed, (), (change, row), (), ())
};
BOOST_DESCRIBE_ENUM(Change, insert, update_before, update_after, remove)

/// `Out` is `T` or `Changed<T>`.
template <class T, class Out>
class RowsToRecords final : public RowsToRecordsBase {
 public:
  RowsToRecords(const OperatorSetup& setup, const RecordMaking& making)
      : RowsToRecordsBase(setup, making), out_(typed<Out>(outputs_[0])) {}

 private:
  void* slot([[maybe_unused]] Change change) override {
    if constexpr (std::same_as<T, Out>) {
      return &out_.slot().value;
    } else {
      out_.slot().value.change = change;
      return &out_.slot().value.row;
    }
  }

  void commit_slot(Timestamp time, Origin origin) override {
    out_.slot().time = time;
    out_.slot().origin = origin;
    out_.commit();
  }

  TypedBatch<Out>& out_;
};

}  // namespace flow::sql
