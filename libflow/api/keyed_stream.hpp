#pragma once

#include <concepts>
#include <optional>
#include <utility>

#include "libflow/api/broadcast_rules.hpp"
#include "libflow/api/connected_streams.hpp"
#include "libflow/api/windowed_stream.hpp"

namespace flow {

/// A key's running result.
template <class Key, class Value>
struct KeyedResult {
  Key key{};
  Value value{};

  friend bool operator==(const KeyedResult&, const KeyedResult&) = default;

  BOOST_DESCRIBE_CLASS(KeyedResult, (), (key, value), (), ())
};

/// A stream in which all records with the same key reach the same subtask of the next operator.
template <class T, class Time, class KeyOf>
class KeyedStream : public Stream<T, Time> {
  using Key = KeyType<KeyOf, T>;

 public:
  KeyedStream(StreamHandle handle, KeyOf key_of) : Stream<T, Time>(std::move(handle)), key_of_(std::move(key_of)) {}

  /// Groups each key's records into `tumbling(...)`, `sliding(...)`, `cumulating(...)`, `calendar_days(...)` or
  /// `sessions(...)` by their event times, into `processing_time(...)` of those, or into the `global_window()`.
  template <class Windows>
  WindowedStream<T, KeyOf, AssignerFor<Windows>> window(Windows windows) const {
    static_assert(std::same_as<Time, Timed> || AssignerFor<Windows>::clock != WindowClock::event_time,
                  "flow: an event-time window needs timestamps. Pass flow::event_time(...) to job.read, or call "
                  "assign_timestamps before key_by");
    return {Stream<T>(this->handle()), key_of_, as_assigner(std::move(windows))};
  }

  /// A window for every `size` records of a key. Fewer give no result.
  auto count_window(std::uint64_t size) const { return window(global_window()).trigger(purging(every_count(size))); }

  /// After every `slide` records of a key, a window of its last `size`.
  auto count_window(std::uint64_t size, std::uint64_t slide) const {
    return window(global_window()).trigger(every_count(slide)).evict(keep_last(every_count(size).every));
  }

  /// Calls `on_record(record, state, context)` with the state of the record's key, which starts as `initial`, and
  /// `on_timer(key, timer, state, context)` for the timers that it sets. A key whose state is back to `initial` and
  /// that has no timers takes no memory. `Out` needs to be given only if the context is declared `auto&`.
  template <class Out = void, class State, class OnRecord, class OnTimer = NoTimers>
  auto process(State initial, OnRecord on_record, OnTimer on_timer = {}) const {
    using Item = CollectedBy<OnRecord, Out>;
    static_assert(std::invocable<OnRecord&, T&&, State&, Context<Item>&>,
                  "flow: process needs a function of (const Record&, State&, flow::Context<Result>&)");
    static_assert(std::invocable<OnTimer&, const Key&, Timer, State&, Context<Item>&>,
                  "flow: the function for timers takes (const Key&, flow::Timer, State&, flow::Context<Result>&)");
    return add_process<Item>("process", *this, key_of_, std::move(initial),
                             ProcessLogic<OnRecord, OnTimer>{std::move(on_record), std::move(on_timer)});
  }

  /// For each record, the fold of its key's records so far with `function(a, b)`.
  template <class Function>
  Stream<T, Time> reduce(Function function) const {
    return rolling<T>("reduce", reducing<T>(std::move(function)), [](const T&, const T& total) { return total; });
  }

  /// For each record, a `KeyedResult` of its key's records so far. With several aggregates, its value is a tuple.
  template <class... Aggregate>
  auto aggregate(Aggregate... aggregate) const {
    const auto all = all_of<T>(std::move(aggregate)...);
    using Row = KeyedResult<Key, ResultOf<std::remove_const_t<decltype(all)>, T>>;
    return rolling<Row>("aggregate", all, [key_of = key_of_](const T& record, const auto& result) {
      return Row{Key(std::invoke(key_of, record)), result};
    });
  }

  /// This stream and another with the same type of key, for a join or a function of both.
  /// If only one of them has timestamps, the other holds no time back.
  template <class Right, class RightTime, class RightKeyOf>
  auto connect(const KeyedStream<Right, RightTime, RightKeyOf>& right) const {
    static_assert(std::same_as<Key, KeyType<RightKeyOf, Right>>, "flow: connected streams need keys of the same type");
    using Both = Either<T, Right>;
    using BothTime = std::conditional_t<std::same_as<Time, RightTime>, Time, Untimed>;
    using BothKeyOf = KeyOfEither<T, Right, KeyOf, RightKeyOf>;
    const auto lefts =
        as_side<Both, &Both::left>(unrouted(*this), std::same_as<Time, Timed> || std::same_as<Time, RightTime>);
    const auto rights =
        as_side<Both, &Both::right>(unrouted(right), std::same_as<RightTime, Timed> || std::same_as<Time, RightTime>);
    const Stream<Both, BothTime> both(lefts.union_with(rights).handle());
    return ConnectedStreams<T, Right, BothTime, BothKeyOf>(both.key_by(BothKeyOf{key_of_, right.key_of()}));
  }

  /// This stream with the rules of `broadcast(initial, update)`.
  template <class Rule, class Rules, class Update>
  StreamWithRules<KeyedStream, Rule, Rules, Update> connect(BroadcastRules<Rule, Rules, Update> rules) const {
    return {*this, std::move(rules)};
  }

  // These only explain a mistake.
  template <class Right, class RightTime>
  auto connect(const Stream<Right, RightTime>& right) const {
    return Stream<T, Time>::connect(right);
  }
  template <class = void>
  auto process(const auto&) const {
    static_assert(false, "flow: process takes each key's initial state first, as in process(0, function)");
  }

  const KeyOf& key_of() const { return key_of_; }

 private:
  template <class Row, class Aggregate, class MakeRow>
  Stream<Row, Time> rolling(const char* kind, Aggregate aggregate, MakeRow make_row) const {
    using Total = std::optional<AccumulatorOf<Aggregate, T>>;
    const auto on_record = [aggregate, make_row](const T& record, Total& total, Context<Row>& context) {
      if (total) {
        aggregate.add(*total, record);
      } else {
        total = aggregate.start(record);
      }
      context.emit(make_row(record, aggregate.result(*total)));
    };
    return add_process<Row>(kind, *this, key_of_, Total(), ProcessLogic<decltype(on_record), NoTimers>{on_record, {}});
  }

  KeyOf key_of_;
};

}  // namespace flow
