#include "libflow/sql/connectors/row_decoder.hpp"

#include <algorithm>

#include "libflow/formats/values/field_names.hpp"

namespace flow::sql {

RowMapping::RowMapping(const TableDefinition& table, const Fields& stored, const std::vector<std::uint32_t>& wanted)
    : format(RowFormat::of(table, stored)) {
  std::vector<std::string> names(stored.size());
  std::ranges::transform(stored, names.begin(), &Field::name);
  schema = format.input.declared ? raw_schema(names) : schema_of<std::string>();
  for (const std::uint32_t index : wanted) {
    const TableColumn& column = table.columns[index];
    const auto field = std::ranges::find(names, column.name);
    sources.push_back(
        {column, field == names.end() ? std::nullopt : std::optional<std::size_t>(field - names.begin())});
    types.push_back(column.type);
  }
}

RowDecoder::RowDecoder(const RowMapping& mapping, const TimeZone& zone)
    : mapping_(mapping), supplied_(mapping.sources.size()) {
  slots_.reserve(mapping.sources.size());
  for (std::size_t index = 0; index < mapping.sources.size(); ++index) {
    const auto& [column, field] = mapping.sources[index];
    if (field) {
      slots_.push_back({*field, index, column.nullable, FieldReader(column.type, mapping.format, zone)});
    } else {
      supplied_columns_.push_back(index);
    }
  }
}

void* RowDecoder::fill(RowBatch& rows) {
  rows_ = &rows.shape(mapping_.types);
  if (!mapping_.format.input.declared) return &line_;
  return static_cast<RawRecord*>(this);
}

void RowDecoder::commit(Origin origin) {
  if (!mapping_.format.input.declared) {
    for (const Slot& slot : slots_) rows_->column(slot.column).push(Text(line_));
  }
  for (const std::size_t column : supplied_columns_) rows_->column(column).push_value(supplied_[column]);
  rows_->commit(Timestamp::min(), origin);
}

bool RowDecoder::take(std::span<const RawValue> fields, formats::Fault& fault) {
  for (Slot& slot : slots_) {
    Column& column = rows_->column(slot.column);
    if (!slot.reader.read(fields[slot.field], column))
      return refuse(slot, fields[slot.field].text, slot.reader.fault(), fault);
    if (!slot.nullable && column.is_null(rows_->size()))
      return refuse(slot, {}, {{}, "has no value, but is NOT NULL"}, fault);
  }
  return true;
}

bool RowDecoder::refuse(const Slot& slot, Text text, const formats::Fault& why, formats::Fault& fault) {
  for (const Slot& each : slots_) rows_->column(each.column).truncate(rows_->size());
  const std::string& name = mapping_.sources[slot.column].column.name;
  fault = {formats::join_path(name, why.column), why.cause};
  if (mapping_.format.is_csv() && formats::equal_ignoring_case(text, name))
    fault.cause += "; a header must come first, and name every column of the table";
  return false;
}

}  // namespace flow::sql
