#pragma once

#include <utility>

#include "libflow/api/stream.hpp"
#include "libflow/operators/process_operator.hpp"

namespace flow {

/// Adds the operator behind every kind of `process`. `keyed` is already routed by `key_of`.
template <class Out, class In, class Time, class KeyOf, class State, class Logic>
Stream<Out, Time> add_process(const char* kind, const Stream<In, Time>& keyed, KeyOf key_of, State initial,
                              Logic logic) {
  static_assert(
      Serializable<State>,
      "flow: state must be serializable. Describe the struct with BOOST_DESCRIBE_STRUCT(Type, (), (its, members))");
  check_fully_described<State>();
  static_assert(!holds_type<HidesExpiringState, State>(),
                "flow: a ValueState, ListState or MapState within a container or an optional would never expire. Make "
                "it the state or a member of the state's struct, and put plain values in it");
  const bool expires_in_event_time = StateKeeper::has_ttl(initial, TimeDomain::event);
  if (std::same_as<Time, Untimed> && expires_in_event_time) {
    throw Error("a TTL in event time needs timestamps\n  Pass flow::event_time(...) to job.read.");
  }
  return keyed.template then<Out>({.kind = kind,
                                   .make_operator = operator_factory<ProcessOperator<In, Out, KeyOf, State, Logic>>(
                                       std::move(key_of), std::move(initial), std::move(logic)),
                                   .time_use = TimeUse::every_mark,
                                   .single = std::same_as<KeyOf, NoKey>});
}

}  // namespace flow
