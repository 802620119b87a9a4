#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include <boost/container/vector.hpp>

#include "libflow/operators/collector.hpp"

namespace flow {

inline constexpr std::size_t most_pairs_in_a_call = 1 << 12;

struct CrossJoin {
  static bool has_room(const auto& out) { return !out.main_.full(); }

  /// Calls `emit(out, left, right)` for every pair. If those are many, it does so later and in steps, from copies of
  /// the records, which may be gone by then. `emit` must last as long as its operator.
  template <class Left, class Right, class Out>
  static void emit_pairs(std::span<const Left> lefts, std::span<const Right> rights, auto& emit, Collector<Out>& out) {
    const std::size_t pairs = lefts.size() * rights.size();
    if (pairs == 0) return;
    if (pairs <= most_pairs_in_a_call && !out.outputs_.deferring()) [[likely]] {
      for (const Left& left : lefts) {
        for (const Right& right : rights) emit(out, left, right);
      }
      return;
    }
    out.outputs_.defer([lefts = boost::container::vector<Left>(lefts.begin(), lefts.end()),
                        rights = boost::container::vector<Right>(rights.begin(), rights.end()), &emit, out, pairs,
                        next = std::size_t{0}]() mutable {
      const std::size_t end = std::min(pairs, next + most_pairs_in_a_call);
      for (; next < end && has_room(out); ++next)
        emit(out, std::as_const(lefts[next / rights.size()]), std::as_const(rights[next % rights.size()]));
      return next == pairs;
    });
  }
};

}  // namespace flow
