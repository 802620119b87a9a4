#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "libflow/sql/expressions/aggregator.hpp"
#include "libflow/sql/operators/keyed_setup.hpp"

namespace flow::sql {

/// A function of a row's place in its partition.
struct PlaceFunction {
  enum class Kind : std::uint8_t { row_number, rank, dense_rank, lag };

  Kind kind = Kind::row_number;
  // For LAG: how many rows back, and which of the kept columns hold its value and its default.
  std::uint64_t distance = 0;
  std::uint32_t value = 0;
  std::uint32_t fallback = 0;
};

/// Takes each key's rows in order, and gives the kept columns, the aggregates over each row's frame, and the functions.
/// With neither of those, it sorts.
struct OverSettings {
  /// When a row has its turn.
  enum class Pace : std::uint8_t { watermark, arrival, end_of_input };

  Pace pace = Pace::watermark;
  /// Among rows of one time.
  std::vector<SortKeys::Key> order = {};
  std::vector<Type> kept = {};
  /// Of the kept columns.
  std::vector<AggregateCall> aggregates = {};
  std::vector<PlaceFunction> functions = {};
  /// The frame counts rows. Otherwise it counts the inlet's time, and includes all rows that sort alike.
  bool by_rows = false;
  /// Empty if the frame is unbounded.
  std::optional<std::int64_t> preceding = {};
  /// At the end of the input: all of a key's rows count as sorting alike.
  bool whole = false;
};

OperatorFactory over_window(KeyedSetup keyed, OverSettings window);

}  // namespace flow::sql
