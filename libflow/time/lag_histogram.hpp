#pragma once

#include <cstdint>
#include <vector>

#include <boost/describe/class.hpp>

#include "messages/timestamp.hpp"

namespace flow {

/// How far recent records were out of order, with a cursor at one quantile. Buckets grow with the lag, eight to a
/// doubling, so that a lag of a day takes under 200. Weights are integers, to come out the same on every machine.
struct LagHistogram {
  /// Counts a record, in amortized constant time, and returns a lag that at least `share` of the weight does not
  /// exceed. It is at most an eighth too high.
  Duration add(Duration lag, double share);
  /// Halves the weight of the records so far.
  void decay();

  std::vector<std::uint64_t> weights = {};
  std::uint64_t total = 0;
  std::uint32_t cursor = 0;
  std::uint64_t above_cursor = 0;
};
BOOST_DESCRIBE_STRUCT(LagHistogram, (), (weights, total, cursor, above_cursor))

}  // namespace flow
