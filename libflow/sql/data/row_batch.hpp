#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "libflow/sql/data/column.hpp"
#include "messages/batch.hpp"
#include "messages/origin.hpp"

namespace flow::sql {

/// What a row does to the table that its stream stands for.
enum class Change : std::uint8_t { insert, update_before, update_after, remove };

constexpr bool adds(Change change) { return change == Change::insert || change == Change::update_after; }
/// `+I`, `-U`, `+U` or `-D`.
Text spelling_of(Change change);

/// Calls `emit(row, change)` for what puts one row in the place of another, where either may be missing.
void for_each_change(std::optional<Text> before, std::optional<Text> after, auto emit) {
  if (before == after) return;
  if (before) emit(*before, after ? Change::update_before : Change::remove);
  if (after) emit(*after, before ? Change::update_after : Change::insert);
}

/// The records of every SQL stream, in columns. It also serves as an operator's own scratch table.
///
/// Batches are recycled and start without columns, so a writer calls `shape` each time that it is given one. It then
/// adds a value to each column and calls `commit`, or uses `append`.
class RowBatch final : public Batch {
 public:
  explicit RowBatch(BatchLayout layout = {});

  /// Gives an empty batch these columns, and does nothing to one that has rows.
  RowBatch& shape(std::span<const Type> types);
  RowBatch& shape_like(Columns columns);

  Columns columns() const { return views_; }
  const Column& column(std::size_t index) const { return columns_[index]; }
  Column& column(std::size_t index) { return columns_[index]; }

  /// `Timestamp::min()` in a stream without event time.
  std::span<Timestamp> times() { return times_; }
  std::span<const Timestamp> times() const { return times_; }
  Origin origin(std::uint32_t row) const { return origins_[row]; }
  Change change(std::uint32_t row) const { return changes_[row]; }
  /// If false, all rows are inserts.
  bool has_updates() const { return has_updates_; }
  /// The rows that it takes before it is full, going by their number alone.
  std::uint32_t room() const { return size_ < layout_.capacity ? layout_.capacity - size_ : 0; }

  /// Ends a row whose values have been added to the columns.
  void commit(Timestamp time, Origin origin = {}, Change change = Change::insert) {
    times_.push_back(time);
    origins_.push_back(origin);
    changes_.push_back(change);
    has_updates_ |= change != Change::insert;
    // Adding up the text of all columns for every row would cost more than the row.
    if (++size_ >= next_check_) check_size();
  }
  /// Ends as many rows as `rows` has, with their times, origins and changes in `from`.
  void commit(const RowBatch& from, Rows rows);
  /// Shapes the batch, and adds these rows of `from`, but with the values in `values`. Marks are left to the caller.
  void append(const RowBatch& from, Rows rows, Columns values);
  void append(const RowBatch& from, Rows rows) { append(from, rows, from.columns()); }

  Timestamp time_at(std::uint32_t position) const override { return times_[position]; }
  std::size_t bytes() const override;
  BatchPtr make_empty() const override;
  void clear() override;
  void swap(Batch& other) noexcept override;
  void copy_from(const Batch& other) override;
  bool serializable() const override { return true; }
  void write_records(Bytes& out) const override;
  void read_records(Deserializer& in) override;

 private:
  template <class Items, class StorageOf>
  RowBatch& reshape(const Items& items, StorageOf storage_of);
  std::size_t text_bytes() const;
  void check_size();

  std::vector<Column> columns_;
  std::vector<const Column*> views_;
  std::vector<Timestamp> times_;
  std::vector<Origin> origins_;
  std::vector<Change> changes_;
  std::uint32_t next_check_ = 0;
  bool has_updates_ = false;
};

inline RowBatch& rows_of(Batch& batch) { return static_cast<RowBatch&>(batch); }
inline const RowBatch& rows_of(const Batch& batch) { return static_cast<const RowBatch&>(batch); }

/// For `Port::make_batch`.
BatchPtr make_row_batch(BatchLayout layout);

}  // namespace flow::sql
