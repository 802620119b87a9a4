#include "libflow/sql/binder/correlation.hpp"

#include <algorithm>

#include "libflow/sql/binder/scope.hpp"

namespace flow::sql {
namespace {

bool is_inner(const Expression& expression) { return reads_only(expression, 0, first_outer_column); }
bool is_outer(const Expression& expression) { return reads_only(expression, first_outer_column, UINT32_MAX); }

/// Those of its expressions that can have come from a SELECT's clauses.
Expressions expressions_in(const Relation& relation) {
  Expressions all;
  if (const auto* project = relation.as<Project>()) all = project->columns;
  if (const auto* filter = relation.as<Filter>()) all = filter->conditions;
  if (const auto* join = relation.as<Join>()) all = join->conditions;
  if (const auto* windows = relation.as<Windowing>()) all = {windows->time};
  if (const auto* aggregate = relation.as<Aggregate>()) append(all = aggregate->keys, inputs_of(aggregate->calls));
  if (const auto* over = relation.as<Over>()) {
    append(all = over->frame.partition, values_of(over->frame.order));
    append(all, inputs_of(over->aggregates));
    for (const PlaceCall& call : over->functions) append(all, call.arguments);
  }
  return all;
}

bool reads_outer(const Relation& relation) { return !std::ranges::all_of(expressions_in(relation), is_inner); }

bool is_correlated(const RelationPtr& relation) {
  return reads_outer(*relation) || std::ranges::any_of(relation->inputs, is_correlated);
}

[[noreturn]] void refuse(const Place& place) {
  refuse_at(place, "this use of an outer column in a subquery",
            "Outer columns can stand in its WHERE, and below an aggregate only in an equality. Or write a join.");
}

Replacement for_inner_columns(Replacement replace) {
  return
      [replace = std::move(replace)](const Expression& column) { return is_inner(column) ? replace(column) : column; };
}

Uncorrelated through_filter(const Filter& filter, Uncorrelated input) {
  Expressions own;
  for (const Expression& condition : filter.conditions)
    (is_inner(condition) ? own : input.conditions).push_back(condition);
  input.relation = filtered(input.relation, std::move(own));
  return input;
}

Uncorrelated through_project(const Relation& relation, const Uncorrelated& input) {
  Expressions columns = relation.as<Project>()->columns;
  const auto passed_on = [&](const Expression& column) { return moved_to(index_in(columns, column), column); };
  Expressions conditions = replace_columns(input.conditions, for_inner_columns(passed_on));
  return {projected(input.relation, std::move(columns), names_of(relation.fields)), std::move(conditions)};
}

/// What was compared with an outer column becomes a further key.
Uncorrelated through_aggregate(const Relation& relation, const Uncorrelated& input, const Place& place) {
  Aggregate aggregate = *relation.as<Aggregate>();
  const std::size_t own_keys = aggregate.keys.size();
  Expressions conditions;
  for (const Expression& condition : input.conditions) {
    if (!condition.is_call("=")) refuse(place);
    Expressions sides = condition.arguments();
    if (!is_inner(sides[0])) std::swap(sides[0], sides[1]);
    if (!is_inner(sides[0]) || !is_outer(sides[1])) refuse(place);
    conditions.push_back(call("=", {moved_to(relation.width() + conditions.size(), sides[0]), sides[1]}));
    aggregate.keys.push_back(sides[0]);
  }
  const RelationPtr grouped = aggregated(relation.place, input.relation, std::move(aggregate));
  Expressions columns = columns_of(grouped->fields);
  const auto added_keys = columns.begin() + static_cast<std::ptrdiff_t>(own_keys);
  std::rotate(added_keys, added_keys + std::ssize(conditions), columns.end());
  return {projected(grouped, std::move(columns)), std::move(conditions)};
}

}  // namespace

Uncorrelated uncorrelate(const RelationPtr& subquery, const Place& place) {
  if (!is_correlated(subquery)) return {subquery};
  if (const auto* filter = subquery->as<Filter>())
    return through_filter(*filter, uncorrelate(subquery->input(), place));
  if (reads_outer(*subquery)) refuse(place);
  if (subquery->as<Project>() != nullptr) return through_project(*subquery, uncorrelate(subquery->input(), place));
  if (subquery->as<Aggregate>() == nullptr) refuse(place);
  return through_aggregate(*subquery, uncorrelate(subquery->input(), place), place);
}

}  // namespace flow::sql
