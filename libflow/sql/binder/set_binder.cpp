// VALUES, UNION, INTERSECT and EXCEPT: rows from several places, in one set of types.

#include <fmt/core.h>

#include "libflow/sql/binder/query_binder.hpp"

namespace flow::sql {
namespace {

/// Widens `fields` so that they can hold the values too.
void widen(Fields& fields, const Expressions& values, const Place& place) {
  if (values.size() != fields.size()) {
    fail_at(place, fmt::format("this has {} columns, and what stands before it has {}", values.size(), fields.size()));
  }
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Field& field = fields[index];
    const std::optional<Type> common = common_type(field.type, values[index].type());
    if (!common) {
      fail_at(place, fmt::format("column {} is {} here, and {} before\n  Cast one of them.", index + 1,
                                 to_string(values[index].type()), to_string(field.type)));
    }
    field.type = *common;
  }
}

Expressions cast_to(const Fields& fields, Expressions values) {
  for (std::size_t index = 0; index < fields.size(); ++index) values[index] = cast(values[index], fields[index].type);
  return values;
}

RelationPtr matching(const Place& place, const RelationPtr& left, const RelationPtr& right, JoinKind kind) {
  Join join{kind};
  for (const Expression& column : columns_of(left->fields)) {
    const Expression other = moved_to(left->width() + column.index(), column);
    join.conditions.push_back(call("IS NOT DISTINCT FROM", {column, other}));
  }
  return joined(place, distinct(left), right, std::move(join));
}

}  // namespace

RelationPtr bind_values(const syntax::Values& values, const Place& place, const Context& context) {
  const Scope no_columns;
  const ExpressionBinder binder(no_columns, context.catalog.functions());
  Fields fields;
  for (std::size_t index = 0; index < values.rows.front().size(); ++index) {
    fields.push_back({fmt::format("EXPR${}", index), {}});
  }
  if (fields.empty()) fail_at(place, "a row of VALUES needs a value");
  Values bound;
  for (const std::vector<syntax::Expression>& row : values.rows) {
    widen(fields, bound.rows.emplace_back(binder.bind(row)), row.empty() ? place : row.front().place);
  }
  for (Expressions& row : bound.rows) row = cast_to(fields, std::move(row));
  return make_relation(place, std::move(bound), {}, std::move(fields));
}

RelationPtr bind_set_operation(const syntax::SetOperation& operation, const Place& place, const Context& context) {
  std::vector<RelationPtr> inputs;
  Fields fields;
  for (const syntax::QueryPtr& operand : operation.operands) {
    const RelationPtr& input = inputs.emplace_back(bind_query(*operand, context));
    if (inputs.size() == 1) fields = input->fields;
    widen(fields, columns_of(input->fields), operand->place);
  }
  for (RelationPtr& input : inputs)
    input = projected(input, cast_to(fields, columns_of(input->fields)), names_of(fields));

  if (operation.operation == "UNION") {
    const RelationPtr all = make_relation(place, Union(), std::move(inputs), std::move(fields));
    return operation.all ? all : distinct(all);
  }
  const bool intersect = operation.operation == "INTERSECT";
  if (operation.all) return make_relation(place, Multiset{intersect}, std::move(inputs), std::move(fields));
  return matching(place, inputs[0], inputs[1], intersect ? JoinKind::semi : JoinKind::anti);
}

}  // namespace flow::sql
