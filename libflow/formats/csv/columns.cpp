#include "libflow/formats/csv/columns.hpp"

#include "libflow/formats/values/field_names.hpp"

namespace flow::formats {
namespace {

void flatten(const Column& whole, std::vector<Column>& columns) {
  if (whole.type->fields.empty()) columns.push_back(whole);
  for (const auto& field : whole.type->fields) {
    flatten({join_path(whole.path, field.name), whole.offset + field.offset, &field.type()}, columns);
  }
}

}  // namespace

std::vector<Column> columns_of(const Schema& record) {
  const bool has_names = record.kind == Schema::Kind::structure && !record.fields.empty();
  std::vector<Column> columns;
  flatten({has_names ? "" : "value", 0, &record}, columns);
  return columns;
}

}  // namespace flow::formats
