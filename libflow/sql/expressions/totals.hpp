#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/state/key_map.hpp"

namespace flow::sql {

/// Which values may be taken out of the totals again. The more, the more MIN, MAX and the like must keep.
enum class Retraction : std::uint8_t { none, oldest_first, any };

/// Room for counts and sums.
using Words = std::array<std::int64_t, 3>;

/// How often each of an aggregate's values has come.
struct Tally {
  KeyMap<std::int64_t, std::int64_t> numbers;
  KeyMap<std::string, std::int64_t> texts;
  std::map<std::string, std::int64_t> sorted;
  /// Of `numbers`, for a MIN or a MAX.
  std::vector<std::int64_t> heap;
};
BOOST_DESCRIBE_STRUCT(Tally, (), (numbers, texts, sorted, heap))

/// The state of one aggregate that needs more than `Totals::words` has left.
struct Extra {
  Words words{};
  std::string text;
  /// None or one.
  std::vector<Tally> tally;
};
BOOST_DESCRIBE_STRUCT(Extra, (), (words, text, tally))

/// The state of one group's aggregates, which only their `Aggregator` can read. It starts as that of no rows, and a
/// count and a sum need no allocation.
struct Totals {
  Words words{};
  std::vector<Extra> extras;
};
BOOST_DESCRIBE_STRUCT(Totals, (), (words, extras))

/// A row that is about to be added to those totals.
struct Addition {
  Totals* totals;
  std::uint32_t row;
};

}  // namespace flow::sql
