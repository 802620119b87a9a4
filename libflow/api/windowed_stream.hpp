#pragma once

#include <span>
#include <utility>

#include "libflow/api/late_output.hpp"
#include "libflow/windows/both_sides.hpp"
#include "libflow/windows/cross_join.hpp"
#include "libflow/windows/hash_join.hpp"
#include "libflow/windows/slice_window_operator.hpp"
#include "libflow/windows/window_content.hpp"
#include "libflow/windows/window_operator.hpp"

namespace flow {

/// A keyed stream in windows, before it is said what to compute. Each setter returns a changed copy.
template <class T, class KeyOf, class Assigner, class Trigger = EndTrigger, bool Evicts = false>
class WindowedStream {
  using Key = KeyType<KeyOf, T>;
  static constexpr bool in_event_time = Assigner::clock == WindowClock::event_time;
  static constexpr bool connected = requires(T both) { *both.left, *both.right; };

 public:
  WindowedStream(Stream<T> input, KeyOf key_of, Assigner assigner, Trigger trigger = {}, Lateness lateness = {},
                 Evictors<T> evictors = {})
      : input_(std::move(input)),
        key_of_(std::move(key_of)),
        assigner_(std::move(assigner)),
        trigger_(std::move(trigger)),
        lateness_(lateness),
        evictors_(std::move(evictors)) {}

  /// Keeps a window this long after its end. Each record that then arrives fires it again, as a new revision.
  [[nodiscard]] WindowedStream allowed_lateness(Duration lateness) const {
    return with_lateness({require_at_least(Duration(0), lateness, "allowed_lateness"), lateness_.final_only});
  }

  /// Fires each window only once, when its allowed lateness has passed.
  [[nodiscard]] WindowedStream final_only() const { return with_lateness({lateness_.allowed, true}); }

  /// Says when windows fire, in place of `at_end()`: `every(...)`, `every_count(...)`, `purging(...)` or your own.
  template <class Other>
  [[nodiscard]] WindowedStream<T, KeyOf, Assigner, Other, Evicts> trigger(Other trigger) const {
    static_assert(
        TriggerOf<Other, T>,
        "flow: a trigger needs flow::TriggerAction on_record(const Record&, flow::Timestamp, flow::TriggerContext&)");
    static_assert(Serializable<Other>,
                  "flow: a trigger's state must be serializable. List the members that change in "
                  "BOOST_DESCRIBE_STRUCT(Type, (), (its, members))");
    static_assert(!Assigner::merges || Merges<Other>,
                  "flow: a trigger for sessions needs void merge(const Trigger& part, flow::TriggerContext&)");
    check_on_timer<Other>();
    return {input_, key_of_, assigner_, std::move(trigger), lateness_, evictors_};
  }

  /// Removes records before each firing: `keep_last(...)`, `keep_recent(...)` or your own `Evictor`.
  /// The window then keeps its records rather than an accumulator.
  [[nodiscard]] WindowedStream<T, KeyOf, Assigner, Trigger, true> evict(Evictor<T> evictor) const {
    return {input_, key_of_, assigner_, trigger_, lateness_, {std::move(evictor), evictors_.after_firing}};
  }

  /// The same after each firing.
  [[nodiscard]] WindowedStream<T, KeyOf, Assigner, Trigger, true> evict_after(Evictor<T> evictor) const {
    return {input_, key_of_, assigner_, trigger_, lateness_, {evictors_.before_firing, std::move(evictor)}};
  }

  /// A `WindowResult` for each key and window. With several aggregates, its value is a tuple.
  template <class... Aggregate>
  auto aggregate(Aggregate... aggregate) const {
    return results(all_of<T>(std::move(aggregate)...),
                   [](const Key&, const Window&, const auto& result) { return result; });
  }

  /// Folds each window's records with `function(a, b)`. Sliding windows and sessions fold parts and then fold those,
  /// so the result must not depend on how the records are grouped.
  template <class Function>
  auto reduce(Function function) const {
    return aggregate(reducing<T>(std::move(function)));
  }

  /// A `WindowResult` with the value `function(key, window, records)`. All records are kept until the window expires.
  template <class Function>
  auto apply(Function function) const {
    static_assert(std::invocable<Function&, const Key&, const Window&, const std::vector<T>&>,
                  "flow: apply needs a function of (const Key&, const flow::Window&, std::span<const Record>)");
    static_assert(!std::is_void_v<std::invoke_result_t<Function&, const Key&, const Window&, const std::vector<T>&>>,
                  "flow: apply's function must return the window's result. To emit any number of records, use process");
    return results(aggregates::AllRecords(), std::move(function));
  }

  /// Calls `function(key, firing, records, collector)`, which emits any number of records.
  template <class Out = void, class Function>
  auto process(Function function) const {
    return process<Out>(aggregates::AllRecords(), std::move(function));
  }

  /// The same with an aggregate's result in place of the records, which are then not kept.
  template <class Out = void, AggregateOf<T> Aggregate, class Function>
  auto process(Aggregate aggregate, Function function) const {
    static_assert(Serializable<AccumulatorOf<Aggregate, T>>,
                  "flow: an accumulator must be serializable. Describe the struct with "
                  "BOOST_DESCRIBE_STRUCT(Type, (), (its, members))");
    check_fully_described<AccumulatorOf<Aggregate, T>>();
    using Item = CollectedBy<Function, Out>;
    static_assert(std::invocable<Function&, const Key&, const Firing&, const ResultOf<Aggregate, T>&, Collector<Item>&>,
                  "flow: a window's process needs a function of (const Key&, const flow::Firing&, std::span<const "
                  "Record> or the aggregate's result, flow::Collector<Result>&)");
    Node node{.kind = "window",
              .make_operator = operator_for<Item>(aggregate, std::move(function)),
              .time_use = std::same_as<Trigger, EndTrigger> ? TimeUse::latest_mark : TimeUse::every_mark,
              .single = std::same_as<KeyOf, NoKey>};
    if constexpr (in_event_time) {
      node.ports = {late_port<T>()};
      return StreamWithLate<Item, T>(input_for(aggregate).template then<Item, Timed>(std::move(node)));
    } else {
      return input_.template then<Item>(std::move(node));
    }
  }

  /// For connected streams: `function(left, right)` for each pair of records that share a key and a window, or
  /// `function(left, right, collector)`.
  template <class Out = void, class Function, class Both = T>
  auto join(Function function) const {
    static_assert(connected, "flow: join needs two streams: left.key_by(...).connect(right.key_by(...)).window(...)");
    using Left = typename decltype(Both::left)::value_type;
    using Right = typename decltype(Both::right)::value_type;
    auto emit = emitting<Out, const Left&, const Right&>(std::move(function));
    using Item = typename decltype(emit)::Item;
    if constexpr (on_slices) {
      // A late record must fire its own key's pairs again, and not its whole group's.
      if (lateness_.revisable_for() == Duration(0)) return join_by_groups<Item, Left, Right>(emit);
    }
    return co_group<Item>([emit](const Key&, const Firing&, std::span<const Left> lefts, std::span<const Right> rights,
                                 Collector<Item>& out) mutable { CrossJoin::emit_pairs(lefts, rights, emit, out); });
  }

  /// For connected streams: `function(key, firing, lefts, rights)` for each key and window, even if one side has no
  /// records, or the same with a collector after them.
  template <class Out = void, class Function, class Both = T>
  auto co_group(Function function) const {
    static_assert(connected,
                  "flow: co_group needs two streams: left.key_by(...).connect(right.key_by(...)).window(...)");
    using Left = typename decltype(Both::left)::value_type;
    using Right = typename decltype(Both::right)::value_type;
    auto emit =
        emitting<Out, const Key&, const Firing&, std::span<const Left>, std::span<const Right>>(std::move(function));
    return process<typename decltype(emit)::Item>(
        accumulate<BothSides<Left, Right>>(),
        [emit](const Key& key, const Firing& firing, const auto& sides, auto& out) mutable {
          emit(out, key, firing, sides.first, sides.second);
        });
  }

  /// Only explains a mistake.
  auto write(const auto&) const {
    static_assert(false, "flow: say what a window computes before write: aggregate(...), reduce(...) or apply(...)");
  }

 private:
  /// Slices serve when every key's windows have the same bounds and fire at the same watermark.
  static constexpr bool on_slices = std::same_as<Assigner, GridWindows> && std::same_as<Trigger, EndTrigger> && !Evicts;

  WindowedStream with_lateness(Lateness lateness) const {
    static_assert(in_event_time, "flow: only event-time windows have late records");
    return {input_, key_of_, assigner_, trigger_, lateness, evictors_};
  }

  template <class Out, class Left, class Right, class Emit>
  auto join_by_groups(Emit emit) const {
    const GroupOfKey<KeyOf> group_of{key_of_};
    const WindowedStream<T, GroupOfKey<KeyOf>, Assigner> groups(input_.key_by(group_of), group_of, assigner_, {},
                                                                lateness_);
    return groups.template process<Out>(accumulate<BothSides<Left, Right>>(),
                                        [emit, join = HashJoin<Key, KeyOf>(key_of_)](
                                            KeyGroup, const Firing&, const auto& sides, Collector<Out>& out) mutable {
                                          return join.for_each_pair(sides.first, sides.second,
                                                                    [&](const Left& left, const Right& right) {
                                                                      emit(out, left, right);
                                                                      return CrossJoin::has_room(out);
                                                                    });
                                        });
  }

  template <class Out, class Aggregate, class Emit>
  OperatorFactory operator_for(const Aggregate& aggregate, Emit emit) const {
    if constexpr (on_slices) {
      return operator_factory<SliceWindowOperator<T, Out, KeyOf, Aggregate, Emit>>(assigner_.grid, lateness_, key_of_,
                                                                                   aggregate, std::move(emit));
    } else {
      const auto content = content_for(aggregate);
      return operator_factory<
          WindowOperator<T, Out, KeyOf, Assigner, Trigger, std::remove_const_t<decltype(content)>, Emit>>(
          assigner_, lateness_, key_of_, trigger_, content, std::move(emit));
    }
  }

  template <class Aggregate>
  auto content_for(const Aggregate& aggregate) const {
    if constexpr (Evicts) {
      return EvictingContent<T, Aggregate>{aggregate, evictors_};
    } else {
      return AggregatedContent<T, Aggregate>{aggregate};
    }
  }

  template <class Aggregate>
  Stream<T> input_for([[maybe_unused]] const Aggregate& aggregate) const {
    if constexpr (on_slices && OrderBlind<Aggregate, T>) {
      const auto make_combiner = [grid = assigner_.grid, key_of = key_of_, aggregate](std::uint32_t,
                                                                                      const Options& options) {
        return std::make_unique<SliceCombiner<T, KeyOf, Aggregate>>(in_zone(grid, options.time_zone), key_of,
                                                                    aggregate);
      };
      return Stream<T>(input_.handle().routed(Routing::combined, make_combiner,
                                              make_batch<Partial<Key, AccumulatorOf<Aggregate, T>>>));
    } else {
      return input_;
    }
  }

  template <class Aggregate, class ValueOf>
  auto results(Aggregate aggregate, ValueOf value_of) const {
    using Total = ResultOf<Aggregate, T>;
    using Row = WindowResult<Key, Owned<std::invoke_result_t<ValueOf&, const Key&, const Window&, const Total&>>>;
    return process<Row>(std::move(aggregate), [value_of](const Key& key, const Firing& firing, const Total& total,
                                                         Collector<Row>& out) mutable {
      out.emit(Row{firing.window.start, firing.window.end, key,
                   decltype(Row::value)(value_of(key, firing.window, total)), firing.revision, firing.timing});
    });
  }

  Stream<T> input_;
  KeyOf key_of_;
  Assigner assigner_;
  Trigger trigger_;
  Lateness lateness_;
  Evictors<T> evictors_;
};

}  // namespace flow
