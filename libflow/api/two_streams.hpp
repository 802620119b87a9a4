#pragma once

#include <utility>

#include "libflow/api/stream.hpp"
#include "libflow/operators/either.hpp"

namespace flow {

/// The stream without its shuffle, for an operator that comes before another one.
template <class T, class Time>
Stream<T> unrouted(const Stream<T, Time>& stream) {
  return Stream<T>(stream.handle().routed(Routing::forward, round_robin<T>()));
}

/// The stream as one side of `Both`, an `Either`. Unless `holds_time`, the other side's watermark alone counts.
template <class Both, auto Side, class T, class Time>
Stream<Both> as_side(const Stream<T, Time>& stream, bool holds_time) {
  return stream.template then<Both, Untimed>(
      {.kind = "side",
       .make_operator = operator_factory<SideOperator<T, Both, Side>>(holds_time),
       .time_use = holds_time ? TimeUse::none : TimeUse::replaces});
}

}  // namespace flow
