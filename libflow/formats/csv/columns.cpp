#include "libflow/formats/csv/columns.hpp"

#include "libflow/formats/values/field_names.hpp"

namespace flow::formats {
namespace {

Holds content_of(const Schema& type) {
  if (type.kind == Schema::Kind::text) return Holds::text;
  return type.is_scalar() ? Holds::other_scalar : Holds::json;
}

void flatten(const Schema& type, const std::string& path, std::size_t offset, std::vector<Column>& columns) {
  if (type.fields.empty()) columns.push_back({path, offset, &type, content_of(type.without_optional())});
  for (const auto& field : type.fields) {
    flatten(field.type(), join_path(path, field.name), offset + field.offset, columns);
  }
}

}  // namespace

std::vector<Column> columns_of(const Schema& record) {
  const bool has_names = record.kind == Schema::Kind::structure && !record.fields.empty();
  std::vector<Column> columns;
  flatten(record, has_names ? "" : "value", 0, columns);
  return columns;
}

}  // namespace flow::formats
