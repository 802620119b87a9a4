#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libflow/sql/operators/windowed_operator.hpp"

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

  /// Whether a new row goes before one that has come earlier, by their sort keys.
  bool overtakes(Text later, Text earlier) const { return later_first ? later <= earlier : later < earlier; }
};

/// Rows by their sort keys, no more than the limit.
using Top = std::multimap<std::string, std::string, std::less<>>;

/// The row before which a new one goes, or nothing if that does not make the top.
std::optional<Top::iterator> place_in(Top& top, Text sort_key, const Ranking& ranking);
/// Adds a row at such a place, and drops the last one if there is no room for that.
Top::iterator insert_at(Top::iterator place, Top& top, Text sort_key, Text row, const Ranking& ranking);

/// Keeps its result up to date.
OperatorFactory top_n(KeyedSetup keyed, Ranking ranking);
/// The same for a limit of one, and an input that takes no row back.
OperatorFactory top_one(KeyedSetup keyed, Ranking ranking);
/// Gives each key's first row, by the inlet's time if it has one, and never takes it back.
OperatorFactory first_row(KeyedSetup keyed);
/// Gives its result when each row's window closes.
OperatorFactory window_top_n(KeyedSetup keyed, WindowSetup windows, Ranking ranking);
/// Gives each row, and the three columns of its session, when that closes.
OperatorFactory session_assignment(KeyedSetup keyed, WindowSetup windows);

}  // namespace flow::sql
