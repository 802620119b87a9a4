#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/sql/operators/row_view.hpp"
#include "libflow/state/timers.hpp"

namespace flow::sql {

/// For how long an operator may hold its updates back, to give only one for each key.
struct MiniBatch {
  Duration latency{};
  /// Of its input. Zero is no limit.
  std::uint64_t rows = 0;
};

/// What the planner tells every operator with keyed state.
struct KeyedSetup {
  Inlets inlets;
  std::vector<Type> output = {};
  /// Words for all that the state depends on. State with other words is not restored.
  std::string meaning = {};
  /// How far the operator's watermark, which it passes on, runs behind its input's.
  Duration lag = {};
  /// What the logic's timers go by. Those by the wall clock exclude a TTL.
  TimeDomain clock = TimeDomain::event;
  /// A key that has had no row for this long, by the wall clock, is forgotten.
  std::optional<Duration> ttl = {};
  /// For a logic that has one result for each key.
  std::optional<MiniBatch> mini_batch = {};
  /// Its results are final, so it can take no more rows once its input has ended.
  bool waits_for_end = false;
  /// If no row comes, the empty key still gets its turn at the end.
  bool has_row_for_no_input = false;
};

/// Flink's SQL watermarks are the very time of a row, and more rows of that time may follow. An operator that waits
/// for all rows of a time runs this far behind.
inline constexpr Duration tie_lag(1);

/// One call of an operator's logic, for one key.
struct Turn {
  Text key;
  RowView& input;
  RowBatch& out;
  /// Less the lag. For timers by the wall clock, it is that clock's time.
  Timestamp watermark;
  Timestamp now;

  /// Adds a row that is one encoded piece.
  void emit(Text row, Change change, Timestamp time = Timestamp::min(), Origin origin = {}) const {
    decode_row(row, out);
    out.commit(time, origin, change);
  }
};

}  // namespace flow::sql
