// Chooses among the operators for GROUP BY and for Top-N.

#include <algorithm>

#include "libflow/sql/planner/traits.hpp"

namespace flow::sql {
namespace {

std::optional<GivenWindows> given_windows(const Expressions& keys, const Traits& input) {
  const auto with_role = [&](Role role) {
    return std::ranges::find_if(keys, [&](const Expression& key) { return input.of(key).role == role; });
  };
  const auto start = with_role(Role::window_start);
  const auto end = with_role(Role::window_end);
  if (input.updating || start == keys.end() || end == keys.end()) return std::nullopt;
  return GivenWindows{*start, *end, input.of(*end).zoned};
}

bool has_all(const Expressions& list, const Expressions& wanted) {
  return std::ranges::all_of(wanted, [&](const Expression& value) { return std::ranges::contains(list, value); });
}

/// Whether the aggregate, in terms of the windowing's columns, groups by its windows and reads them in no other way.
bool needs_only_groups(const Relation& windowing, const Aggregate& aggregate, const Expressions& conditions) {
  const std::size_t own = windowing.input()->width();
  Expressions others;
  for (const Expression& key : aggregate.keys) {
    if (!is_column(key) || key.index() < own) others.push_back(key);
  }
  const Windowing& windows = *windowing.as<Windowing>();
  if (windows.gap && !(has_all(others, windows.partition) && has_all(windows.partition, others))) return false;
  append(others, conditions);
  append(others, inputs_of(aggregate.calls));
  return has_all(aggregate.keys, {column_of(windowing.fields, own), column_of(windowing.fields, own + 1)}) &&
         std::ranges::all_of(others, [&](const Expression& value) { return reads_only(value, 0, own); });
}

}  // namespace

Flattened flatten(const RelationPtr& relation) {
  const auto* project = relation->as<Project>();
  const auto* filter = relation->as<Filter>();
  const bool repeatable = project != nullptr && std::ranges::all_of(project->columns, &Expression::is_deterministic);
  if (!repeatable && filter == nullptr) return {relation, columns_of(relation->fields)};
  Flattened below = flatten(relation->input());
  if (std::ranges::any_of(below.columns, is_long)) return {relation, columns_of(relation->fields)};
  if (filter != nullptr) append(below.conditions, replace_columns(filter->conditions, by_values(below.columns)));
  if (project != nullptr) below.columns = replace_columns(project->columns, by_values(below.columns));
  return below;
}

AggregateStrategy Analysis::strategy(const Relation& relation, const Aggregate& aggregate) {
  using Kind = AggregateStrategy::Kind;
  const Traits& input = traits(relation.input());
  if (Flattened below = flatten(relation.input()); !input.updating && below.base->as<Windowing>() != nullptr) {
    const Replacement in_base_terms = by_values(below.columns);
    Aggregate direct{replace_columns(aggregate.keys, in_base_terms), replace_columns(aggregate.calls, in_base_terms)};
    if (needs_only_groups(*below.base, direct, below.conditions)) {
      return {Kind::own_windows, {}, below.base, std::move(below.conditions), std::move(direct)};
    }
  }
  std::optional<GivenWindows> given = given_windows(aggregate.keys, input);
  return {given ? Kind::given_windows : Kind::groups, std::move(given)};
}

TopNStrategy Analysis::strategy(const Relation& relation, const TopN& top) {
  using Kind = TopNStrategy::Kind;
  const Traits& input = traits(relation.input());
  if (std::optional<GivenWindows> given = given_windows(top.partition, input)) return {Kind::windows, std::move(given)};
  if (input.updating || top.limit != 1 || top.order.size() != 1 || !input.of(top.order.front().value).is_time())
    return {};
  return {top.order.front().order.descending ? Kind::last_row : Kind::first_row};
}

}  // namespace flow::sql
