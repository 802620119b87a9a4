// The assembler's joins.

#include <fmt/core.h>

#include "libflow/sql/planner/assembler.hpp"

namespace flow::sql {
namespace {

using Kind = JoinStrategy::Kind;

constexpr std::array<std::string_view, 5> operator_kinds = {"join", "window-join", "interval-join", "temporal-join",
                                                            "lookup-join"};

std::string describe(const Join& join, const JoinStrategy& strategy) {
  static constexpr std::array<std::string_view, 7> kinds = {"Inner", "Left", "Right", "Full", "Semi", "Anti", "Mark"};
  return fmt::format("{} {}{}{}", kinds[static_cast<std::size_t>(join.kind)],
                     operator_kinds[static_cast<std::size_t>(strategy.kind)], join.conditions.empty() ? "" : " on ",
                     to_string(join.conditions, " AND "));
}

/// In terms of both sides' kept columns.
std::optional<Expression> other_condition(const JoinStrategy& strategy, const std::array<ColumnSet, 2>& kept,
                                          std::size_t left_width) {
  if (strategy.other_conditions.empty()) return std::nullopt;
  const Expressions conditions = replace_columns(strategy.other_conditions, [&](const Expression& column) {
    if (column.index() < left_width) return moved_to(position_in(kept[left_side], column.index()), column);
    return moved_to(kept[left_side].size() + position_in(kept[right_side], column.index() - left_width), column);
  });
  return conditions.size() == 1 ? conditions.front() : call("AND", conditions);
}

/// A view of each key's last row skips a version that comes out of order, so the join reads the rows below that.
RelationPtr with_all_versions(const RelationPtr& table) {
  if (table->as<Project>() != nullptr) {
    return make_relation(table->place, table->what, {with_all_versions(table->input())}, table->fields);
  }
  const auto* top = table->as<TopN>();
  if (top == nullptr || !top->order.front().order.descending) return table;
  Expressions columns = columns_of(table->input()->fields);
  columns.push_back(Expression::literal(Int{1}, Type::bigint()));
  return projected(table->input(), std::move(columns), names_of(table->fields));
}

}  // namespace

Assembler::Stream Assembler::build(const Request& request, const Join& join) {
  const Relation& relation = *request.relation;
  const JoinStrategy strategy = analysis_.strategy(relation, join);
  const std::size_t left_width = request.input()->width();
  const Request tested{request.relation, strategy.other_conditions};
  std::array<ColumnSet, 2> kept = {tested.columns(0, left_width), tested.columns(left_width, SIZE_MAX)};
  kept[left_side].merge(request.input_columns());
  if (gives_pairs(join.kind)) kept[right_side].merge(request.columns(left_width, SIZE_MAX));

  Results results;
  results.add_own(relation.fields, kept[left_side]);
  if (gives_pairs(join.kind)) results.add_own(relation.fields, kept[right_side], left_width);
  if (join.kind == JoinKind::mark) results.add_own(relation.fields, {0}, left_width);

  JoinShape shape{join.kind, {}, other_condition(strategy, kept, left_width)};
  std::array<Uses, 2> uses;
  for (const std::size_t side : {left_side, right_side}) {
    uses[side].kept = columns_of(relation.inputs[side]->fields, kept[side]);
    shape.kept[side] = types_of(uses[side].kept);
    for (const JoinStrategy::Key& key : strategy.keys) {
      uses[side].key.push_back(key.sides[side]);
      if (!key.null_matches) uses[side].strict.push_back(key.sides[side]);
    }
    if (!strategy.bounds.in_processing_time) uses[side].time = strategy.times[side];
    uses[side].can_be_late = uses[side].time.has_value();
  }

  const std::string text = describe(join, strategy);
  if (strategy.kind == Kind::lookup) return build_lookup(request, uses, shape, results, text);
  const RelationPtr& right = relation.inputs[right_side];
  std::vector<Feed> feeds = {
      feed(relation.inputs[left_side], uses[left_side]),
      feed(strategy.kind == Kind::temporal ? with_all_versions(right) : right, uses[right_side])};
  for (Feed& input : feeds) {
    if (strategy.kind != Kind::windows) break;
    for (Connection& connection : input.stream.connections) connection.make_partitioner = to_window_join(input.inlet);
  }
  const std::string kind(operator_kinds[static_cast<std::size_t>(strategy.kind)]);
  return add_keyed(request, kind, text, feeds, results, [&](KeyedSetup keyed) {
    switch (strategy.kind) {
      case Kind::windows: return window_join(std::move(keyed), ends_of_windows(strategy.zoned), shape);
      case Kind::interval: return interval_join(std::move(keyed), shape, strategy.bounds);
      case Kind::temporal: return temporal_join(std::move(keyed), shape);
      default:
        if (!analysis_.batch()) keyed.ttl = settings_.state_ttl;
        return regular_join(std::move(keyed), shape);
    }
  });
}

Assembler::Stream Assembler::build_lookup(const Request& request, const std::array<Uses, 2>& uses,
                                          const JoinShape& shape, const Results& results, const std::string& text) {
  const Flattened right = flatten(request.relation->inputs[right_side]);
  const auto* scan = right.base->as<Scan>();
  if (scan == nullptr || scan->table->stream || !right.conditions.empty()) {
    fail_at(request.relation->place,
            "a lookup join needs a table on its right\n  Move what the view does into the join.");
  }
  const Table& table = *scan->table;
  const auto of_stored = [&](const Expressions& values) {
    return replace_columns(replace_columns(values, by_values(right.columns)), by_values(table.columns));
  };
  const Expressions key = of_stored(uses[right_side].key);
  const Expressions kept = of_stored(uses[right_side].kept);
  ColumnSet stored = columns_in(key);
  stored.merge(columns_in(kept));
  const LookupTable lookup{table_source(table.definition, {stored.begin(), stored.end()}),
                           replace_columns(key, packed(stored)), replace_columns(kept, packed(stored))};
  if (!lookup.source->traits().finite) {
    throw Error(fmt::format("a lookup join needs a table that ends, and \"{}\" does not", table.definition.name));
  }

  Feed left = feed(request.input(), uses[left_side], Routing::forward);
  const Node node{.kind = "lookup-join",
                  .make_operator = lookup_join({{left.inlet}, results.types()}, shape, lookup),
                  .blocking = true};
  Stream stream = add(node, {left.stream}, results.types().size(), left.stream.updating,
                      fmt::format("{}, in {}", text, table.definition.name));
  stream.columns = results.resolve(request.wanted);
  return stream;
}

}  // namespace flow::sql
