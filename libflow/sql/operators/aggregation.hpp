#pragma once

#include <vector>

#include "libflow/plan/plan.hpp"
#include "libflow/sql/expressions/aggregator.hpp"
#include "libflow/sql/operators/windowed_operator.hpp"

namespace flow::sql {

struct GroupAggregation {
  std::vector<AggregateCall> calls;
  bool input_updates = false;
  /// One row for each group at the end of the input, in place of an update for each change.
  bool final_only = false;
};

/// Gives the key's columns, and the aggregates.
OperatorFactory group_aggregation(KeyedSetup keyed, GroupAggregation aggregation);

/// INTERSECT ALL or EXCEPT ALL of two inlets, whose keys are their whole rows.
OperatorFactory multiset_operation(KeyedSetup keyed, bool intersects);

/// Gives the key's columns, the window's three, and the aggregates.
OperatorFactory window_aggregation(KeyedSetup keyed, WindowSetup windows, std::vector<AggregateCall> calls);
/// Routes a connection to that operator, and sums up rows on the way where no result can change by it.
void route_to_window_aggregation(Connection& connection, const Inlet& inlet, const WindowSetup& windows,
                                 const std::vector<AggregateCall>& calls);

}  // namespace flow::sql
