#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libflow/runtime/operator.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {

/// Indexes of a batch's columns.
using Positions = std::vector<std::uint32_t>;

/// What the columns of one of a keyed operator's inputs are for.
struct Inlet {
  /// How many of the node's connections carry this input.
  std::uint32_t connections = 1;
  Positions key = {};
  std::vector<Type> key_types = {};
  /// Those of the key in which a NULL equals nothing.
  Positions strict = {};
  /// What the operator stores of a row.
  Positions kept = {};
  /// What the late output gets of a row.
  Positions late = {};
  std::optional<std::uint32_t> time = {};
};
/// One, or a join's left and right.
using Inlets = std::vector<Inlet>;

struct RowRef {
  Text key;
  std::uint32_t row = 0;
};

struct KeyOfRow {
  Text operator()(const RowRef& row) const { return row.key; }
};

/// The time in a column of milliseconds. Throws a `RecordError` if it is NULL.
Timestamp event_time_at(const Column& column, const RowBatch& batch, std::uint32_t row);

/// Shows a columnar batch as records, which the engine's windows, timers and partitioners can work on.
class RowView {
 public:
  explicit RowView(Inlets inlets) : inlets_(std::move(inlets)), records_({.every_mark = true}) {}

  void load(const RowBatch& batch, std::uint32_t connection = 0);

  /// Does one call of `Operator::process`: `on_load()` when the batch is new, and then `work(input of records)`.
  template <class OnLoad, class Work>
  Progress process(Input& input, OnLoad on_load, Work work) {
    if (!std::exchange(in_batch_, true)) {
      load(rows_of(input.batch), input.connection);
      on_load();
    }
    Input view{records_, input.position, input.next_mark, input.limit};
    const Progress progress = work(view);
    input.position = view.position - (std::exchange(repeats_row_, false) ? 1 : 0);
    input.next_mark = view.next_mark;
    in_batch_ = progress != Progress::done;
    return progress;
  }

  /// For work that has filled its output halfway through a row: the next call of `process` starts with that row.
  void repeat_row() { repeats_row_ = true; }

  // Of the batch that was loaded last.

  TypedBatch<RowRef>& records() { return records_; }
  const RowBatch& batch() const { return *batch_; }
  Rows rows() const { return rows_; }
  /// Which of the inlets it has come through.
  std::size_t side() const { return side_; }
  const Inlet& inlet() const { return inlets_[side_]; }
  /// The kept columns, encoded.
  Text kept(std::uint32_t row) {
    if (kept_ == nullptr) kept_ = kept_encoder_.encode(*batch_, inlet().kept, rows_);
    return kept_[row];
  }
  bool can_match(std::uint32_t row) const {
    return std::ranges::none_of(inlet().strict, [&](std::uint32_t key) { return batch_->column(key).is_null(row); });
  }
  /// Adds the row to a late output. That of two inlets has a ROW column for each.
  void set_aside(const Record<RowRef>& record, Batch& late_output);

 private:
  Inlets inlets_;
  TypedBatch<RowRef> records_;
  bool in_batch_ = false;
  bool repeats_row_ = false;
  const RowBatch* batch_ = nullptr;
  std::size_t side_ = 0;
  RowRange range_;
  Rows rows_;
  RowEncoder key_encoder_;
  RowEncoder kept_encoder_;
  const Text* kept_ = nullptr;
};

/// Makes the sort key of any row of a batch.
class SortKeys {
 public:
  struct Key {
    std::uint32_t column = 0;
    Type type;
    SortOrder order;
  };

  explicit SortKeys(std::vector<Key> keys) : keys_(std::move(keys)) {}

  /// It lasts until the next call.
  Text of(const RowBatch& batch, std::uint32_t row);

 private:
  std::vector<Key> keys_;
  std::string text_;
};

}  // namespace flow::sql
