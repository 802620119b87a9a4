#include "libflow/sql/binder/relation.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flow::sql {
namespace {

Field field_for(const Expression& value) { return {is_column(value) ? value.name() : to_string(value), value.type()}; }

/// With those within a ROW, an ARRAY or a MAP.
std::size_t count_columns(const Fields& fields) {
  std::size_t count = fields.size();
  for (const Field& field : fields) count += count_columns(field.type.fields);
  return count;
}

}  // namespace

Fields window_fields(const Type& time) {
  return {{"window_start", Type::timestamp()},
          {"window_end", Type::timestamp()},
          {"window_time", time.id == TypeId::timestamp ? Type::timestamp() : Type::timestamp_ltz()}};
}

RelationPtr make_relation(const Place& place, Relation::What what, std::vector<RelationPtr> inputs, Fields fields) {
  Relation relation{place, std::move(what), std::move(inputs), std::move(fields)};
  for (const RelationPtr& input : relation.inputs) {
    relation.depth = std::max(relation.depth, input->depth + 1);
    relation.parts += input->parts;
  }
  if (relation.depth > Relation::max_depth || relation.parts > Relation::max_parts) {
    fail_at(place, fmt::format("with its views written out, this query is nested more than {} steps deep or has more "
                               "than {} steps\n  Split it into several statements.",
                               Relation::max_depth, Relation::max_parts));
  }
  if (count_columns(relation.fields) > Relation::max_columns) {
    fail_at(place, fmt::format("this has more than {} columns, counting those within others", Relation::max_columns));
  }
  return std::make_shared<const Relation>(std::move(relation));
}

RelationPtr extended(const Place& place, Relation::What what, const RelationPtr& input, const Fields& added) {
  Fields fields = input->fields;
  fields.append_range(added);
  return make_relation(place, std::move(what), {input}, std::move(fields));
}

RelationPtr projected(const RelationPtr& input, Expressions columns, std::span<const std::string> names) {
  Fields fields;
  for (const Expression& column : columns) {
    fields.push_back(fields.size() < names.size() ? Field{names[fields.size()], column.type()} : field_for(column));
  }
  if (fields == input->fields && columns == columns_of(fields)) return input;
  return make_relation(input->place, Project{std::move(columns)}, {input}, std::move(fields));
}

RelationPtr filtered(const RelationPtr& input, Expressions conditions) {
  return conditions.empty() ? input : extended(input->place, Filter{std::move(conditions)}, input);
}

RelationPtr aggregated(const Place& place, const RelationPtr& input, Aggregate aggregate) {
  Fields fields;
  for (const Expression& key : aggregate.keys) fields.push_back(field_for(key));
  for (const AggregateCall& call : aggregate.calls) fields.push_back({to_string(call), call.type});
  return make_relation(place, std::move(aggregate), {input}, std::move(fields));
}

RelationPtr joined(const Place& place, const RelationPtr& left, const RelationPtr& right, Join join) {
  Fields fields = left->fields;
  if (gives_pairs(join.kind)) fields.append_range(right->fields);
  if (join.kind == JoinKind::mark) fields.push_back({"EXISTS", Type::boolean()});
  return make_relation(place, std::move(join), {left, right}, std::move(fields));
}

RelationPtr distinct(const RelationPtr& input) { return aggregated(input->place, input, {columns_of(input->fields)}); }

RelationPtr narrowed(const RelationPtr& input, std::size_t width) {
  Expressions columns = columns_of(input->fields);
  columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(width), columns.end());
  return projected(input, std::move(columns));
}

std::vector<std::string> names_of(const Fields& fields) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &Field::name);
  return names;
}

Expressions values_of(const std::vector<SortKey>& order) {
  Expressions values;
  for (const SortKey& key : order) values.push_back(key.value);
  return values;
}

std::string to_string(const std::vector<SortKey>& order) {
  std::string text;
  for (const auto& [value, direction] : order) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ", to_string(value), direction.descending ? " DESC" : "");
    if (direction.nulls_first == direction.descending) text += direction.nulls_first ? " NULLS FIRST" : " NULLS LAST";
  }
  return text;
}

}  // namespace flow::sql
