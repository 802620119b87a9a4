#include "libflow/sql/operators/row_view.hpp"

#include <array>

#include "libflow/runtime/record_error.hpp"

namespace flow::sql {

Timestamp event_time_at(const Column& column, const RowBatch& batch, std::uint32_t row) {
  if (column.is_null(row)) [[unlikely]] {
    throw RecordError(
        "the row's event time is NULL\n  Mend the row, or give such rows a time with COALESCE in a computed column.",
        {batch.origin(row)});
  }
  return Timestamp::from_millis(column.get<Int>(row));
}

void RowView::load(const RowBatch& batch, std::uint32_t connection) {
  batch_ = &batch;
  side_ = connection < inlets_.front().connections ? 0 : 1;
  rows_ = range_(0, batch.size());
  kept_ = nullptr;
  records_.clear();
  records_.marks() = batch.marks();
  // A batch of watermarks alone has no columns.
  if (rows_.empty()) return;

  const Text* keys = key_encoder_.encode(batch, inlet().key, rows_);
  const Column* times = inlet().time ? &batch.column(*inlet().time) : nullptr;
  for (const std::uint32_t row : rows_) {
    const Timestamp time = times != nullptr ? event_time_at(*times, batch, row) : Timestamp::min();
    records_.push(RowRef{keys[row], row}, time, batch.origin(row));
  }
}

void RowView::set_aside(const Record<RowRef>& record, Batch& late_output) {
  std::vector<const Column*> columns;
  for (const std::uint32_t column : inlet().late) columns.push_back(&batch_->column(column));
  RowBatch& late = rows_of(late_output);
  if (inlets_.size() == 1) return late.append(*batch_, Rows(&record.value.row, 1), columns);

  std::string row;
  encode_row(columns, record.value.row, row);
  late.shape(std::array{Type::binary(), Type::binary()});
  late.column(side_).push<Text>(row);
  late.column(1 - side_).push_null();
  late.commit(record.time, record.origin);
}

Text SortKeys::of(const RowBatch& batch, std::uint32_t row) {
  text_.clear();
  for (const Key& key : keys_) encode_sort_key(batch.column(key.column), row, key.type, key.order, text_);
  return text_;
}

}  // namespace flow::sql
