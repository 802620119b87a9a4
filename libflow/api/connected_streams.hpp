#pragma once

#include <utility>

#include "libflow/api/late_output.hpp"
#include "libflow/api/process.hpp"
#include "libflow/operators/interval_join_operator.hpp"

namespace flow {

/// Two keyed streams whose records meet by key. Its time is the lower of theirs.
template <class Left, class Right, class Time, class KeyOf>
class ConnectedStreams {
  using Both = Either<Left, Right>;

 public:
  explicit ConnectedStreams(KeyedStream<Both, Time, KeyOf> both) : both_(std::move(both)) {}

  /// Windows that both streams share, for `join(...)` or `co_group(...)`. Late records are an `Either`.
  template <class Windows>
  auto window(Windows windows) const {
    return both_.window(std::move(windows));
  }

  /// `function(left, right)`, or `function(left, right, collector)`, for each pair whose right time less its left time
  /// is `between(lower, upper)`. A result has the later of the two times. A record behind the watermark is late.
  template <class Out = void, class Function>
  auto interval_join(Interval interval, Function function) const {
    static_assert(std::same_as<Time, Timed>, "flow: an interval join needs timestamps on both streams");
    auto emit = emitting<Out, const Left&, const Right&>(std::move(function));
    using Item = typename decltype(emit)::Item;
    const auto join = [emit](const Left& left, const Right& right, Collector<Item>& out) mutable {
      emit(out, left, right);
    };
    using Join = IntervalJoinOperator<Left, Right, Item, KeyOf, std::remove_const_t<decltype(join)>>;
    return StreamWithLate<Item, Both>(
        both_.template then<Item>({.kind = "interval_join",
                                   .make_operator = operator_factory<Join>(interval, both_.key_of(), join),
                                   .ports = {late_port<Both>()},
                                   .time_use = TimeUse::latest_mark}));
  }

  /// As `KeyedStream::process`, with a function for each stream. Both see the same state and timers for a key.
  template <class Out = void, class State, class OnLeft, class OnRight, class OnTimer = NoTimers>
  auto process(State initial, OnLeft on_left, OnRight on_right, OnTimer on_timer = {}) const {
    using Item = CollectedBy<OnLeft, Out>;
    static_assert(std::invocable<OnLeft&, Left&&, State&, Context<Item>&> &&
                      std::invocable<OnRight&, Right&&, State&, Context<Item>&>,
                  "flow: process needs a function of (const Record&, State&, flow::Context<Result>&) for each stream");
    const auto on_record = [on_left, on_right](Both&& record, State& state, Context<Item>& context) mutable {
      if (record.left) {
        on_left(std::move(*record.left), state, context);
      } else {
        on_right(std::move(*record.right), state, context);
      }
    };
    return both_.template process<Item>(std::move(initial), on_record, std::move(on_timer));
  }

 private:
  KeyedStream<Both, Time, KeyOf> both_;
};

}  // namespace flow
