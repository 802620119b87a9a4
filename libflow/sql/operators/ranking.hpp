#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/sql/operators/window_host.hpp"

namespace flow::sql {

/// The first rows of each key, in some order.
struct Ranking {
  std::vector<SortKeys::Key> order;
  std::uint64_t limit = 1;
  /// Whether a column with each row's rank, from 1, follows the kept ones.
  bool numbered = false;
  /// Of two rows that sort alike, the one that came later goes first.
  bool later_first = false;
  bool input_updates = false;
};

struct RankedRow {
  std::string sort_key;
  std::string row;

  friend auto operator<=>(const RankedRow&, const RankedRow&) = default;
};
BOOST_DESCRIBE_STRUCT(RankedRow, (), (sort_key, row))

/// Where a new row goes among sorted ones.
std::size_t rank_among(const std::vector<RankedRow>& sorted, Text sort_key, const Ranking& ranking);

/// Keeps its result up to date.
OperatorFactory top_n(KeyedSetup keyed, Ranking ranking);
/// Gives each key's first row, by the inlet's time if it has one, and never takes it back.
OperatorFactory first_row(KeyedSetup keyed);
/// Gives its result when each row's window closes.
OperatorFactory window_top_n(KeyedSetup keyed, Windows windows, Ranking ranking);
/// Gives each row, and the three columns of its session, when that closes.
OperatorFactory session_assignment(KeyedSetup keyed, Windows windows);

}  // namespace flow::sql
