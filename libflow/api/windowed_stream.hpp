#pragma once

#include <memory>
#include <span>
#include <utility>

#include "libflow/api/late_output.hpp"
#include "libflow/windows/slice_window_operator.hpp"

namespace flow {

/// A keyed stream in windows, before it is said what to compute. Each setter returns a changed copy.
template <class T, class KeyOf>
class WindowedStream {
  using Key = KeyType<KeyOf, T>;

 public:
  WindowedStream(TimedStream<T> input, KeyOf key_of, std::shared_ptr<const WindowGrid> grid)
      : input_(std::move(input)), key_of_(std::move(key_of)), grid_(std::move(grid)) {}

  /// Keeps a window this long after it has fired. Each record that then arrives fires it again, as a new revision.
  [[nodiscard]] WindowedStream allowed_lateness(Duration lateness) const {
    WindowedStream changed = *this;
    changed.lateness_.allowed = require_at_least(Duration(0), lateness, "allowed_lateness");
    return changed;
  }

  /// Fires each window only once, when its allowed lateness has passed.
  [[nodiscard]] WindowedStream final_only() const {
    WindowedStream changed = *this;
    changed.lateness_.final_only = true;
    return changed;
  }

  /// A `WindowResult` for each key and window. With several aggregates, its value is a tuple.
  template <class... Aggregate>
  auto aggregate(Aggregate... aggregate) const {
    static_assert(sizeof...(Aggregate) > 0 && (AggregateOf<Aggregate, T> && ...),
                  "flow: aggregate takes flow::count(), sum(...), min(...), max(...), mean(...) or accumulate<Type>()");
    const auto as_is = [](const Key&, const Window&, const auto& result) { return result; };
    if constexpr (sizeof...(Aggregate) == 1) {
      return results(std::move(aggregate)..., as_is);
    } else {
      return results(aggregates::Several<Aggregate...>{{std::move(aggregate)...}}, as_is);
    }
  }

  /// Folds each window's records with `function(a, b)`. Overlapping windows fold slice by slice, so the result must
  /// not depend on how the records are grouped.
  template <class Function>
  auto reduce(Function function) const {
    static_assert(std::is_invocable_r_v<T, const Function&, T&&, const T&>,
                  "flow: reduce needs a function that makes one record of two");
    return aggregate(aggregates::Reduce<Function>{std::move(function)});
  }

  /// A `WindowResult` with the value `function(key, window, records)`. All records are kept until the window expires.
  template <class Function>
  auto apply(Function function) const {
    static_assert(std::invocable<Function&, const Key&, const Window&, const std::vector<T>&>,
                  "flow: apply needs a function of (const Key&, const flow::Window&, std::span<const Record>)");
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
    using Item = CollectedBy<Function, Out>;
    using WindowOperator = SliceWindowOperator<T, Item, KeyOf, Aggregate, Function>;
    return StreamWithLate<Item, T>(input_for(aggregate).template then<Item>(
        {.kind = "window",
         .make_operator = operator_factory<WindowOperator>(grid_, lateness_, key_of_, aggregate, std::move(function)),
         .ports = {late_port<T>()},
         .time_use = TimeUse::latest_mark}));
  }

 private:
  template <class Aggregate>
  TimedStream<T> input_for([[maybe_unused]] const Aggregate& aggregate) const {
    if constexpr (OrderBlind<Aggregate, T>) {
      return TimedStream<T>(
          input_.handle().routed(Routing::combined, [grid = grid_, key_of = key_of_, aggregate](auto) {
            return std::make_unique<SliceCombiner<T, KeyOf, Aggregate>>(grid, key_of, aggregate);
          }));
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

  TimedStream<T> input_;
  KeyOf key_of_;
  std::shared_ptr<const WindowGrid> grid_;
  Lateness lateness_;
};

}  // namespace flow
