#pragma once

// An aggregate sums up a window's records in an accumulator:
//
//   Accumulator start(const Record&)               for the first record
//   void add(Accumulator&, const Record&)
//   void merge(Accumulator&, const Accumulator&)   the second holds later slices of the window
//   Result result(const Accumulator&)

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "libflow/error.hpp"
#include "libflow/types/decimal.hpp"
#include "libflow/types/shape.hpp"

namespace flow {

template <class Aggregate, class T>
using AccumulatorOf = decltype(std::declval<const Aggregate&>().start(std::declval<const T&>()));

template <class Aggregate, class T>
concept AggregateOf = requires(const Aggregate aggregate, const T record, AccumulatorOf<Aggregate, T> accumulator) {
  aggregate.add(accumulator, record);
  aggregate.merge(accumulator, std::as_const(accumulator));
  aggregate.result(std::as_const(accumulator));
};

template <class Aggregate, class T>
using ResultOf =
    std::remove_cvref_t<decltype(std::declval<const Aggregate&>().result(std::declval<AccumulatorOf<Aggregate, T>>()))>;

/// An aggregate whose result is exactly the same in whatever order and groups it gets its records.
template <class Aggregate, class Accumulator>
concept BlindWith = Aggregate::template order_blind<Accumulator>;
template <class Aggregate, class T>
concept OrderBlind = BlindWith<Aggregate, AccumulatorOf<Aggregate, T>>;

namespace aggregates {

/// Sums of floating-point numbers, and of types that flow does not know, may depend on their order.
template <class Total>
consteval bool is_exact() {
  if constexpr (Optional<Total>) {
    return is_exact<typename Total::value_type>();
  } else if constexpr (requires { typename Total::first_type; }) {
    return is_exact<typename Total::first_type>();
  } else if constexpr (requires { typename Total::period; }) {
    return is_exact<typename Total::rep>();
  } else {
    return std::integral<Total> || std::same_as<Total, Decimal>;
  }
}

/// An aggregate whose accumulator is `lift` of one record, and where adding a record is merging that.
template <class Lift, class Rule>
struct Fold {
  Lift lift;
  Rule rule;

  template <class Accumulator>
  static constexpr bool order_blind = Rule::selects || is_exact<Accumulator>();

  template <class T>
  auto start(const T& record) const {
    static_assert(std::invocable<const Lift&, const T&>,
                  "flow: sum, mean, min and max need a member or a function of the stream's record");
    return apply_if_present(std::invoke(lift, record), [this](const auto& value) { return rule.start(value); });
  }

  template <class Accumulator, class T>
  void add(Accumulator& total, const T& record) const {
    merge(total, start(record));
  }

  template <class Accumulator>
  void merge(Accumulator& total, const Accumulator& more) const {
    if constexpr (!Optional<Accumulator>) {
      rule.merge(total, more);
    } else if (total && more) {
      rule.merge(*total, *more);
    } else if (more) {
      total = more;
    }
  }

  template <class Accumulator>
  auto result(const Accumulator& total) const {
    return apply_if_present(total, [this](const auto& value) { return rule.result(value); });
  }

 private:
  /// As in SQL, absent values are skipped, and the result is absent if all were.
  template <class Value, class Function>
  static auto apply_if_present(const Value& value, Function function) {
    if constexpr (Optional<Value>) {
      return value ? std::optional(function(*value)) : std::nullopt;
    } else {
      return function(value);
    }
  }
};

struct Sum {
  static constexpr bool selects = false;

  /// Narrow numbers are summed in 64 bits.
  template <class Value>
  static auto start(const Value& value) {
    if constexpr (std::is_floating_point_v<Value>) {
      return static_cast<std::common_type_t<Value, double>>(value);
    } else if constexpr (std::is_integral_v<Value> && sizeof(Value) < sizeof(std::int64_t)) {
      return static_cast<std::int64_t>(value);
    } else {
      static_assert(
          !std::convertible_to<Value, std::string> && requires(Value total) { total += value; },
          "flow: sum and mean need a number, a flow::Decimal or a duration");
      return value;
    }
  }

  template <class Value>
  static void merge(Value& total, const Value& more) {
    if constexpr (std::is_integral_v<Value>) {
      if (__builtin_add_overflow(total, more, &total)) [[unlikely]]
        overflow();
    } else {
      total += more;
    }
  }

  static auto result(const auto& total) { return total; }

  [[noreturn, gnu::noinline]] static void overflow() {
    throw Error("the sum does not fit in 64 bits\n  Sum it as a flow::Decimal.");
  }
};

struct Mean {
  static constexpr bool selects = false;

  static auto start(const auto& value) { return std::pair(Sum::start(value), std::int64_t{1}); }

  static void merge(auto& total, const auto& more) {
    Sum::merge(total.first, more.first);
    total.second += more.second;
  }

  template <class Value>
  static auto result(const std::pair<Value, std::int64_t>& total) {
    if constexpr (std::same_as<Value, Decimal>) {
      return total.first.divided_by(total.second, std::max(total.first.scale(), 6));
    } else {
      return total.first / static_cast<double>(total.second);
    }
  }
};

template <class Before>
struct Extreme {
  /// It picks one of the values, and does no arithmetic.
  static constexpr bool selects = true;

  static auto start(const auto& value) {
    static_assert(std::predicate<Before, decltype(value), decltype(value)>,
                  "flow: min and max need values that can be compared. Name a member, as in flow::max(&Order::cents)");
    if constexpr (std::convertible_to<decltype(value), std::string_view>) {
      return std::string(value);
    } else {
      return value;
    }
  }

  template <class Value>
  static void merge(Value& best, const Value& other) {
    if constexpr (std::is_floating_point_v<Value>) {
      // NaN loses to any number, whichever came first.
      if (std::isnan(best)) best = other;
    }
    if (Before()(other, best)) best = other;
  }

  static auto result(const auto& best) { return best; }
};

template <class Function>
struct Reduce {
  Function function;

  static auto start(const auto& record) { return record; }
  void add(auto& total, const auto& record) const { merge(total, record); }
  void merge(auto& total, const auto& more) const { total = function(std::move(total), more); }
  static const auto& result(const auto& total) { return total; }
};

template <class Accumulator>
struct SelfAccumulating {
  static Accumulator start(const auto& record) {
    Accumulator total{};
    total.add(record);
    return total;
  }
  static void add(Accumulator& total, const auto& record) { total.add(record); }
  static void merge(Accumulator& total, const Accumulator& more) { total.merge(more); }
  static auto result(const Accumulator& total) { return total.result(); }
};

/// Keeps the records themselves, for a function of the whole window.
struct AllRecords {
  template <class T>
  static std::vector<T> start(const T& record) {
    return {record};
  }
  static void add(auto& records, const auto& record) { records.push_back(record); }
  static void merge(auto& records, const auto& more) { records.insert(records.end(), more.begin(), more.end()); }
  static const auto& result(const auto& records) { return records; }
};

template <class... Aggregate>
struct Several {
  std::tuple<Aggregate...> parts;

  template <class Totals>
  static constexpr bool order_blind = []<class... Total>(std::type_identity<std::tuple<Total...>>) {
    return (BlindWith<Aggregate, Total> && ...);
  }(std::type_identity<Totals>());

  auto start(const auto& record) const {
    return each([&](const auto& part, auto) { return part.start(record); });
  }
  void add(auto& totals, const auto& record) const {
    each([&](const auto& part, auto index) { return part.add(std::get<index>(totals), record), 0; });
  }
  void merge(auto& totals, const auto& more) const {
    each([&](const auto& part, auto index) { return part.merge(std::get<index>(totals), std::get<index>(more)), 0; });
  }
  auto result(const auto& totals) const {
    return each([&](const auto& part, auto index) { return part.result(std::get<index>(totals)); });
  }

 private:
  auto each(auto visit) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return std::tuple{visit(std::get<I>(parts), std::integral_constant<std::size_t, I>())...};
    }(std::index_sequence_for<Aggregate...>());
  }
};

struct Count {
  template <class>
  static constexpr bool order_blind = true;

  static std::int64_t start(const auto&) { return 1; }
  static void add(std::int64_t& total, const auto&) { ++total; }
  static void merge(std::int64_t& total, std::int64_t more) { total += more; }
  static std::int64_t result(std::int64_t total) { return total; }
};

}  // namespace aggregates

/// Whether the accumulator is the records themselves, and has a `size()`.
template <class Aggregate>
inline constexpr bool keeps_records = std::same_as<Aggregate, aggregates::AllRecords>;

/// The aggregates as one.
template <class T, class... Aggregate>
auto all_of(Aggregate... aggregate) {
  static_assert(sizeof...(Aggregate) > 0 && (AggregateOf<Aggregate, T> && ...),
                "flow: aggregate takes flow::count(), sum(...), min(...), max(...), mean(...) or accumulate<Type>()");
  if constexpr (sizeof...(Aggregate) == 1) {
    return std::get<0>(std::tuple(std::move(aggregate)...));
  } else {
    return aggregates::Several<Aggregate...>{{std::move(aggregate)...}};
  }
}

template <class T, class Function>
aggregates::Reduce<Function> reducing(Function function) {
  static_assert(std::is_invocable_r_v<T, const Function&, T&&, const T&>,
                "flow: reduce needs a function that makes one record of two");
  return {std::move(function)};
}

/// The number of records, as an `std::int64_t`.
inline aggregates::Count count() { return {}; }

/// `value_of` is a member pointer or a function of the record; by default, the record itself. Absent optionals are
/// skipped. An integer sum that overflows fails the job.
template <class ValueOf = std::identity>
auto sum(ValueOf value_of = {}) {
  return aggregates::Fold<ValueOf, aggregates::Sum>{std::move(value_of), {}};
}

/// A `double`, or for decimals a `Decimal` with at least six places.
template <class ValueOf = std::identity>
auto mean(ValueOf value_of = {}) {
  return aggregates::Fold<ValueOf, aggregates::Mean>{std::move(value_of), {}};
}

/// The lowest value, not its record. NaN loses to any number, here and in `max`.
template <class ValueOf = std::identity>
auto min(ValueOf value_of = {}) {
  return aggregates::Fold<ValueOf, aggregates::Extreme<std::less<>>>{std::move(value_of), {}};
}

template <class ValueOf = std::identity>
auto max(ValueOf value_of = {}) {
  return aggregates::Fold<ValueOf, aggregates::Extreme<std::greater<>>>{std::move(value_of), {}};
}

/// Your own aggregate: a described struct with `add(record)`, `merge(other)` and `result()`.
template <class Accumulator>
aggregates::SelfAccumulating<Accumulator> accumulate() {
  static_assert(
      requires(Accumulator total) { total.merge(std::as_const(total)), std::as_const(total).result(); },
      "flow: an accumulator needs add(record), merge(other) and result() const");
  return {};
}

}  // namespace flow
