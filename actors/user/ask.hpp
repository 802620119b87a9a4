#pragma once

#include <utility>

#include "actors/user/ask_operator.hpp"
#include "libflow/api/stream.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {

/// Sends `actor` each record as a request, and makes a stream of its answers. They keep their records' order and
/// times, and their places among the watermarks.
///
/// A request that times out fails the job, unless there is a `fallback` to make a result of its record.
template <class Out, class In, class Time, class Handle>
Stream<Out, Time> ask(const Stream<In, Time>& records, const Handle& actor, AskOptions options = {},
                      typename AskOperator<In, Out>::Fallback fallback = {}) {
  static_assert(Handles<Handle, typename caf::replies_to<In>::template with<Out>>,
                "flow: ask<Result> needs a caf::actor, or a typed actor with caf::replies_to<Record>::with<Result>");
  if (options.max_in_flight == 0) throw Error("max_in_flight must be at least 1");
  require_at_least(Duration(1), options.timeout, "the timeout of ask");
  return records.template then<Out>(
      {.kind = "ask",
       .make_operator = operator_factory<AskOperator<In, Out>>(UserActor(actor), options, std::move(fallback))});
}

}  // namespace flow
