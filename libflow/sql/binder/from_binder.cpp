#include <algorithm>

#include <fmt/core.h>

#include "libflow/sql/binder/query_binder.hpp"
#include "libflow/sql/binder/table_binder.hpp"

namespace flow::sql {
namespace {

using syntax::TableReference;

RelationPtr bind_named(const syntax::NamedTable& named, const Context& context) {
  for (const Context* level = &context; level != nullptr && named.options.empty(); level = level->parent) {
    const auto found = level->named_queries.find(named.name.text);
    if (found != level->named_queries.end()) return found->second;
  }
  const Catalog::Entry& entry = context.catalog.find(named.name);
  if (entry.view && named.options.empty()) return entry.view;
  const TablePtr table = named.options.empty() ? entry.table : table_with(named.options, named.name, context.catalog);
  return make_relation(named.name.place, Scan{table}, {}, table->fields);
}

RelationPtr bind_window_function(const syntax::WindowFunction& window, const Place& place, const Context& context) {
  const Source data = bind_from(*window.data, context);
  for (const std::string& name : names_of(window_fields({}))) {
    if (!data.scope.has(name)) continue;
    fail_at(place, fmt::format("the input of {} has a column \"{}\" already\n  Give that another name.",
                               window.function, name));
  }
  const Expression time = data.scope.resolve({window.time_column.text}, window.time_column.place);
  Windowing windows = bind_windows(window.function, time, window.lengths, place);
  windows.partition = ExpressionBinder(data.scope, context.catalog.functions()).bind(window.partition);
  return windowed(window.time_column.place, data.relation, std::move(windows));
}

std::string name_of(const TableReference& table) {
  const auto* named = std::get_if<syntax::NamedTable>(&table.what);
  if (table.alias) return table.alias->text;
  return named != nullptr ? named->name.text : "";
}

Source named_as(const TableReference& table, const RelationPtr& relation) {
  Source source{relation, {}};
  source.scope.add(name_of(table), renamed(relation->fields, table.column_aliases));
  return source;
}

Fields fields_of_elements(const Type& collection, const TableReference& table) {
  if (collection.id == TypeId::map) return {{"KEY", collection.part(0)}, {"VALUE", collection.part(1)}};
  if (collection.id != TypeId::array) {
    fail_at(table.place, "UNNEST needs an ARRAY or a MAP, and this is " + to_string(collection));
  }
  const Type& element = collection.part(0);
  if (element.id == TypeId::row) return element.fields;
  const std::string name = table.alias ? table.alias->text : "EXPR$0";
  return {{name, element}};
}

Source bind_unnest(Source left, const TableReference& table, bool outer, const Context& context) {
  const auto& unnest = std::get<syntax::Unnest>(table.what);
  const Expression collection = ExpressionBinder(left.scope, context.catalog.functions()).bind(unnest.collection);
  Fields added = fields_of_elements(collection.type(), table);
  const std::size_t parts = added.size();
  if (unnest.with_ordinality) added.push_back({"ORDINALITY", Type::integer()});
  added = renamed(std::move(added), table.column_aliases);
  left.scope.add(name_of(table), added, left.relation->width());
  left.relation = extended(table.place, Unnest{collection, parts, outer}, left.relation, added);
  return left;
}

Expressions bind_on(const syntax::Join& join, const Scope& scope, const Context& context) {
  Expressions conditions;
  if (!join.condition) return conditions;
  add_conjuncts(ExpressionBinder(scope, context.catalog.functions()).bind_condition(*join.condition, "ON"), conditions);
  return conditions;
}

Source bind_join_with_unnest(const syntax::Join& join, const Place& place, const Context& context) {
  const bool outer = join.type == syntax::JoinType::left;
  Source both = bind_unnest(bind_from(*join.left, context), *join.right, outer, context);
  Expressions conditions = bind_on(join, both.scope, context);
  const bool plain = join.type == syntax::JoinType::inner || (outer && conditions.empty());
  if (!plain || join.natural || !join.using_columns.empty()) {
    refuse_at(place, "this join with UNNEST", "Use CROSS JOIN, JOIN ... ON, or LEFT JOIN ... ON TRUE.");
  }
  both.relation = filtered(both.relation, std::move(conditions));
  return both;
}

std::vector<syntax::Name> shared_columns(const syntax::Join& join, const Scope& left, const Scope& right,
                                         const Place& place) {
  std::vector<syntax::Name> names = join.using_columns;
  for (const Scope::Entry& entry : left.entries) {
    if (join.natural && !entry.needs_table && right.has(entry.name)) names.push_back({entry.name, place});
  }
  return names;
}

JoinKind kind_of(syntax::JoinType type) {
  switch (type) {
    case syntax::JoinType::left: return JoinKind::left;
    case syntax::JoinType::right: return JoinKind::right;
    case syntax::JoinType::full: return JoinKind::full;
    default: return JoinKind::inner;
  }
}

/// The columns of both sides, where each that USING names comes first, and once.
Scope merged_scope(const Scope& left, const Scope& right, const std::vector<syntax::Name>& shared, Join& join) {
  Scope both;
  for (const auto& [name, place] : shared) {
    const Expressions sides = {left.resolve({name}, place), right.resolve({name}, place)};
    join.conditions.push_back(at_place(place, [&] { return call("=", sides); }));
    const Expression& surely_there = sides[join.kind == JoinKind::right ? right_side : left_side];
    both.entries.push_back({"", name, join.kind == JoinKind::full ? call("COALESCE", sides) : surely_there});
  }
  for (const Scope* side : {&left, &right}) {
    for (Scope::Entry entry : side->entries) {
      entry.needs_table |= std::ranges::contains(shared, entry.name, &syntax::Name::text);
      both.entries.push_back(std::move(entry));
    }
  }
  return both;
}

Source bind_join(const syntax::Join& join, const Place& place, const Context& context) {
  if (std::holds_alternative<syntax::Unnest>(join.right->what)) return bind_join_with_unnest(join, place, context);
  const Source left = bind_from(*join.left, context);
  const auto* named = std::get_if<syntax::NamedTable>(&join.right->what);
  Source right =
      named != nullptr ? named_as(*join.right, bind_named(*named, context)) : bind_from(*join.right, context);
  const std::string right_name = name_of(*join.right);
  if (!right_name.empty() && std::ranges::contains(left.scope.entries, right_name, &Scope::Entry::table)) {
    fail_at(join.right->place, fmt::format("two tables here are named \"{}\"\n  Give one an alias.", right_name));
  }
  const Replacement after_left = shifted_by(static_cast<std::int64_t>(left.relation->width()));
  for (Scope::Entry& entry : right.scope.entries) entry.value = replace_columns(entry.value, after_left);

  Join bound{kind_of(join.type)};
  Scope both = merged_scope(left.scope, right.scope, shared_columns(join, left.scope, right.scope, place), bound);
  append(bound.conditions, bind_on(join, both, context));
  if (named != nullptr && named->as_of) {
    bound.as_of = ExpressionBinder(left.scope, context.catalog.functions()).bind(*named->as_of);
  }
  return {joined(place, left.relation, right.relation, std::move(bound)), std::move(both)};
}

}  // namespace

Source bind_from(const TableReference& table, const Context& context) {
  if (const auto* join = std::get_if<syntax::Join>(&table.what)) return bind_join(*join, table.place, context);
  if (const auto* named = std::get_if<syntax::NamedTable>(&table.what)) {
    if (named->as_of) refuse_at(named->as_of->place, "FOR SYSTEM_TIME AS OF other than on the right of a join");
    return named_as(table, bind_named(*named, context));
  }
  if (const auto* query = std::get_if<syntax::QueryPtr>(&table.what)) {
    return named_as(table, bind_query(**query, context.inner(table.place, nullptr)));
  }
  if (const auto* window = std::get_if<syntax::WindowFunction>(&table.what)) {
    return named_as(table, bind_window_function(*window, table.place, context));
  }
  return bind_unnest(one_empty_row(table.place), table, false, context);
}

}  // namespace flow::sql
