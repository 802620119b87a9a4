#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/runtime/partitioner.hpp"
#include "libflow/sql/binder/join_kind.hpp"
#include "libflow/sql/expressions/expression.hpp"
#include "libflow/sql/operators/windowed_operator.hpp"

namespace flow::sql {

/// What every join needs to know besides its keys. It gives the left's kept columns, and then the right's, or a mark.
struct JoinShape {
  JoinKind kind = JoinKind::inner;
  std::array<std::vector<Type>, 2> kept = {};
  /// Of both sides' kept columns.
  std::optional<Expression> condition = {};
};

/// Keeps all rows of both sides, and its result up to date.
OperatorFactory regular_join(KeyedSetup keyed, JoinShape shape);

/// Bounds on a right row's time less a left row's, both included.
struct TimeBounds {
  Duration lower{};
  Duration upper{};
  bool in_processing_time = false;
};
/// Keeps a row for as long as a partner can still come.
OperatorFactory interval_join(KeyedSetup keyed, JoinShape shape, TimeBounds bounds);

/// Joins each left row with the last right row of its key up to its time.
OperatorFactory temporal_join(KeyedSetup keyed, JoinShape shape);

/// Joins rows that have been given the same window, when that closes.
OperatorFactory window_join(KeyedSetup keyed, WindowSetup windows, JoinShape shape);
PartitionerFactory to_window_join(Inlet inlet);

/// A table that each subtask reads whole, before its first row.
struct LookupTable {
  std::shared_ptr<const AnySource> source;
  // Of the source's columns.
  std::vector<Expression> key;
  std::vector<Expression> kept;
};
/// `keyed` has only the left inlet.
OperatorFactory lookup_join(KeyedSetup keyed, JoinShape shape, LookupTable table);

}  // namespace flow::sql
