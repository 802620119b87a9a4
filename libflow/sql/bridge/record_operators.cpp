#include "libflow/sql/bridge/record_operators.hpp"

#include <fmt/core.h>

#include "libflow/time/time_text.hpp"

namespace flow::sql {

RecordColumns::RecordColumns(const Schema& record) {
  if (!record.is_composite()) {
    parts = {{0, &record}};
    fields = {{"value", type_of(record)}};
    return;
  }
  fields = type_of(record).fields;
  for (const Schema::Field& field : record.fields) parts.push_back({field.offset, &field.type()});
}

RecordsToRowsBase::RecordsToRowsBase(const OperatorSetup& setup, RecordColumns columns)
    : Operator(setup), columns_(std::move(columns)), types_(types_of(columns_.fields)) {}

bool RecordsToRowsBase::append(const void* record, Timestamp time, Origin origin) {
  RowBatch& rows = rows_of(outputs_[0]).shape(types_);
  std::size_t index = 0;
  for (const auto& [offset, schema] : columns_.parts) {
    rows.column(index).push_view(
        value_of(static_cast<const std::byte*>(record) + offset, *schema, types_[index], scratch_));
    ++index;
  }
  if (index < types_.size()) rows.column(index).push(time.millis());
  if (columns_.event_time && rows.column(*columns_.event_time).view(rows.size()) != ValueView(time.millis())) {
    throw Error(fmt::format("the field {} is not the record's event time, {}\n  Name a new column for that instead.",
                            columns_.fields[*columns_.event_time].name, flow::to_string(time)));
  }
  rows.commit(time, origin);
  return !rows.full();
}

RowsToRecordsBase::RowsToRecordsBase(const OperatorSetup& setup, const RecordMaking& making)
    : Operator(setup), columns_(making.columns), evaluator_(making.values, Surroundings::of(setup.context)) {}

Progress RowsToRecordsBase::process(Input& input) {
  const RowBatch& rows = rows_of(input.batch);
  const std::vector<Mark>& marks = rows.marks();
  const Columns values = evaluator_.evaluate(rows, range_(input.position, input.limit));
  for (;; ++input.position) {
    for (; input.next_mark < marks.size() && marks[input.next_mark].position <= input.position; ++input.next_mark) {
      outputs_.mark(marks[input.next_mark].watermark);
    }
    if (input.position == input.limit) return input.position == rows.size() ? Progress::done : Progress::more;
    if (outputs_.full()) return Progress::more;
    emit(rows, values, input.position);
  }
}

void RowsToRecordsBase::emit(const RowBatch& rows, Columns values, std::uint32_t row) {
  auto* const record = static_cast<std::byte*>(slot(rows.change(row)));
  std::size_t index = 0;
  try {
    for (const auto& [offset, schema] : columns_.parts) {
      assign(record + offset, *schema, columns_.fields[index].type, values[index]->view(row));
      ++index;
    }
  } catch (const Error& error) {
    throw RecordError(fmt::format("column {}: {}", columns_.fields[index].name, error.what()), {rows.origin(row)});
  }
  commit_slot(index < values.size() ? Timestamp::from_millis(values[index]->get<Int>(row)) : Timestamp::min(),
              rows.origin(row));
}

}  // namespace flow::sql
