// The assembler's GROUP BY, with and without windows, and the set operations that count rows.

#include <fmt/core.h>

#include "libflow/sql/operators/aggregation.hpp"
#include "libflow/sql/planner/assembler.hpp"

namespace flow::sql {
namespace {

/// The calls whose results are wanted.
std::vector<AggregateCall> chosen_calls(const Aggregate& aggregate, const ColumnSet& chosen) {
  std::vector<AggregateCall> calls;
  for (const std::uint32_t index : chosen) calls.push_back(aggregate.calls[index]);
  return calls;
}

std::string describe(const std::vector<AggregateCall>& calls, const Expressions& keys) {
  return fmt::format("{}{}{}", calls.empty() ? "Distinct" : "Aggregate " + to_string(calls), keys.empty() ? "" : " by ",
                     to_string(keys));
}

}  // namespace

Assembler::Stream Assembler::build(const Request& request, const Aggregate& aggregate) {
  const Relation& relation = *request.relation;
  const AggregateStrategy strategy = analysis_.strategy(relation, aggregate);
  if (strategy.kind != AggregateStrategy::Kind::groups) {
    return build_window_aggregate(request, strategy.aggregate.value_or(aggregate), strategy);
  }
  const ColumnSet chosen = request.columns(aggregate.keys.size(), relation.width());
  const std::vector<AggregateCall> calls = chosen_calls(aggregate, chosen);
  const Feed input = feed(request.input(), {.key = aggregate.keys, .read = columns_in(inputs_of(calls))});
  Results results;
  results.add_own(relation.fields, from_to(0, aggregate.keys.size()));
  results.add_own(relation.fields, chosen, aggregate.keys.size());

  return add_keyed(request, "aggregate", describe(calls, aggregate.keys), {input}, results, [&](KeyedSetup keyed) {
    if (analysis_.batch()) {
      keyed.waits_for_end = true;
      keyed.has_row_for_no_input = aggregate.keys.empty();
      keyed.meaning += ", at the end";
    } else {
      keyed.ttl = settings_.state_ttl;
    }
    return group_aggregation(std::move(keyed),
                             {replace_columns(calls, input.in_batch), input.stream.updating, analysis_.batch()});
  });
}

Assembler::Stream Assembler::build_window_aggregate(const Request& request, const Aggregate& aggregate,
                                                    const AggregateStrategy& strategy) {
  const Relation& relation = *request.relation;
  const ColumnSet chosen = request.columns(aggregate.keys.size(), relation.width());
  const std::vector<AggregateCall> calls = chosen_calls(aggregate, chosen);
  Uses uses{.can_be_late = true, .read = columns_in(inputs_of(calls))};
  RelationPtr source = request.input();
  WindowSetup windows;
  std::string description = "their windows";
  if (strategy.given) {
    windows = ends_of_windows(strategy.given->zoned);
    uses.time = strategy.given->end;
  } else {
    const Windowing& own = *strategy.windowing->as<Windowing>();
    source = filtered(strategy.windowing->input(), strategy.conditions);
    windows = {own.grid, own.gap, own.time.type(), analysis_.traits(source).of(own.time).role == Role::processing_time};
    uses.can_be_late = !windows.in_processing_time;
    if (!windows.in_processing_time) uses.time = own.time;
    description = fmt::format("{} of {}", own.description, to_string(own.time));
  }

  // The operator gives the keys that are not the window's, the window's three columns, and the aggregates.
  const auto is_of_window = [&](const Expression& key) { return is_column(key) && key.index() >= source->width(); };
  Results results;
  for (std::uint32_t index = 0; index < aggregate.keys.size(); ++index) {
    if (is_of_window(aggregate.keys[index])) continue;
    uses.key.push_back(aggregate.keys[index]);
    results.add_own(relation.fields, {index});
  }
  for (const Expression& column : columns_of(window_fields(windows.time))) results.add(column);
  for (std::size_t index = 0; index < aggregate.keys.size(); ++index) {
    const Expression& key = aggregate.keys[index];
    if (is_of_window(key)) results.stands_for(index, results[uses.key.size() + key.index() - source->width()]);
  }
  results.add_own(relation.fields, chosen, aggregate.keys.size());

  Feed input = feed(source, uses);
  const std::vector<AggregateCall> on_batch = replace_columns(calls, input.in_batch);
  for (Connection& connection : input.stream.connections)
    route_to_window_aggregation(connection, input.inlet, windows, on_batch);
  return add_keyed(request, "window-aggregate", fmt::format("{} in {}", describe(calls, uses.key), description),
                   {input}, results,
                   [&](KeyedSetup keyed) { return window_aggregation(std::move(keyed), windows, on_batch); });
}

Assembler::Stream Assembler::build(const Request& request, const Multiset& multiset) {
  const Relation& relation = *request.relation;
  std::vector<Feed> feeds;
  feeds.reserve(relation.inputs.size());
  for (const RelationPtr& input : relation.inputs) feeds.push_back(feed(input, {.key = columns_of(input->fields)}));
  Results results;
  results.add_own(relation.fields, from_to(0, relation.width()));
  return add_keyed(request, multiset.intersects ? "intersect" : "except",
                   multiset.intersects ? "Intersect all" : "Except all", feeds, results, [&](KeyedSetup keyed) {
                     if (!analysis_.batch()) keyed.ttl = settings_.state_ttl;
                     return multiset_operation(std::move(keyed), multiset.intersects);
                   });
}

}  // namespace flow::sql
