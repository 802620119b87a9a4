// The aggregates whose state is a few numbers. The first word of each counts its values.

#include <cmath>

#include "libflow/formats/values/stored_numbers.hpp"
#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/expressions/accumulator.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

using formats::load;
using formats::store;

struct Count {
  static constexpr std::size_t words = 1;
  static constexpr bool needs_extra = false;

  static void add(State state, const Column&, std::uint32_t, Int times) { state.words[0] += times; }
  static void merge(State state, ConstState later) { state.words[0] += later.words[0]; }
  static ValueView result(ConstState state, std::string&) { return state.words[0]; }
};

/// Adds up values of type `T` as a `Total`.
template <class T, class Total>
struct Sum {
  static constexpr std::size_t words = 1 + words_for<Total>;
  static constexpr bool needs_extra = false;

  Type type;
  /// Of the values.
  int scale = 0;
  bool averages = false;

  void add(State state, const Column& values, std::uint32_t row, Int times) const {
    add(state, static_cast<Total>(values.get<T>(row)), times, times < 0);
  }
  void merge(State state, ConstState later) const { add(state, load<Total>(later.words + 1), later.words[0], false); }

  ValueView result(ConstState state, std::string&) const {
    const Int count = state.words[0];
    const auto total = load<Total>(state.words + 1);
    if (count == 0) return {};
    if constexpr (std::same_as<T, double>) {
      const double value = averages ? total / static_cast<double>(count) : total;
      return type.id == TypeId::real ? static_cast<float>(value) : value;
    } else if constexpr (std::same_as<T, Int128>) {
      const Int128 sum = fitting(DecimalRange(type).checked(total), type);
      return averages ? Decimal::from_parts(sum, scale).divided_by(count, type.scale).coefficient() : sum;
    } else {
      const auto value = static_cast<Int>(averages ? total / count : total);
      if (!is_within(value, highest_of(type))) fail_to_fit(type);
      return value;
    }
  }

 private:
  void add(State state, Total value, Int count, bool subtracts) const {
    auto total = load<Total>(state.words + 1);
    state.words[0] += count;
    if constexpr (std::same_as<Total, double>) {
      // What rounding has left over goes with the last value.
      total = state.words[0] == 0 ? 0 : total + (subtracts ? -value : value);
    } else if (subtracts ? __builtin_sub_overflow(total, value, &total)
                         : __builtin_add_overflow(total, value, &total)) {
      fail_to_fit(type);
    }
    store(total, state.words + 1);
  }
};

void bind_sum(AggregateBinding& binding) {
  const Type& from = binding.call.type(0);
  const bool averages = binding.call.name == "AVG";
  if (from.id == TypeId::decimal) {
    const Type type = Type::decimal(Decimal::max_digits, averages ? std::max(from.scale, 6) : from.scale);
    binding.use(type, Sum<Int128, Int128>{type, from.scale, averages});
  } else if (from.id == TypeId::bigint && averages) {
    binding.use(from, Sum<Int, Int128>{from, 0, averages});
  } else if (from.is_integer()) {
    binding.use(from, Sum<Int, Int>{from, 0, averages});
  } else {
    binding.order_blind = false;
    binding.use(from, Sum<double, double>{from, 0, averages});
  }
}

/// Keeps the mean and the squares around it, since a plain sum of squares loses the digits that matter.
struct Variance {
  static constexpr std::size_t words = 3;
  static constexpr bool needs_extra = false;

  Type type;
  bool of_sample = false;
  bool takes_root = false;

  static void add(State state, const Column& values, std::uint32_t row, Int times) {
    combine(state, times, values.get<double>(row), 0);
  }
  static void merge(State state, ConstState later) {
    combine(state, later.words[0], load<double>(later.words + 1), load<double>(later.words + 2));
  }

  ValueView result(ConstState state, std::string&) const {
    const Int divisor = state.words[0] - (of_sample ? 1 : 0);
    if (divisor <= 0) return {};
    double squares = std::max(load<double>(state.words + 2), 0.0);
    // Flink divides integers as integers, which rounds the squares up.
    if (type.is_integer()) squares = std::ceil(squares - 0.25 / static_cast<double>(state.words[0]));
    const double variance = squares / static_cast<double>(divisor);
    const double value = takes_root ? std::sqrt(variance) : variance;
    if (type.id == TypeId::decimal) return fitting(DecimalRange(type).from(value), type);
    if (!type.is_integer()) return type.id == TypeId::real ? static_cast<float>(value) : value;
    if (value >= static_cast<double>(highest_of(type))) fail_to_fit(type);
    return static_cast<Int>(value);
  }

 private:
  static void combine(State state, Int count, double mean, double squares) {
    const auto before = static_cast<double>(std::exchange(state.words[0], state.words[0] + count));
    if (state.words[0] == 0) {
      std::fill_n(state.words, words, 0);
      return;
    }
    const double step = mean - load<double>(state.words + 1);
    const double shift = step * static_cast<double>(count) / static_cast<double>(state.words[0]);
    store(load<double>(state.words + 1) + shift, state.words + 1);
    store(load<double>(state.words + 2) + squares + step * shift * before, state.words + 2);
  }
};

void bind_variance(AggregateBinding& binding) {
  Call& call = binding.call;
  Type type = call.type(0);
  if (type.id == TypeId::decimal) type = Type::decimal(Decimal::max_digits, std::max(type.scale, 6));
  call.convert(0, Type::double_precision());
  binding.order_blind = false;
  binding.use(type, Variance{type, !call.name.ends_with("_POP"), call.name.starts_with("STDDEV")});
}

/// Several arguments count as one value, if none of them is NULL.
void bind_count(AggregateBinding& binding) {
  std::vector<Expression>& arguments = binding.call.arguments;
  if (arguments.empty()) arguments = {boolean_literal(true)};
  if (arguments.size() > 1) {
    std::vector<Expression> present;
    present.reserve(arguments.size());
    for (const Expression& argument : arguments) present.push_back(call("IS NOT NULL", {argument}));
    arguments = {call("CASE", {call("AND", present), call("ROW", arguments)})};
  }
  binding.can_fail = false;
  binding.use(Type::bigint(), Count());
}

}  // namespace

void add_summing_aggregates(FunctionTable& table) {
  table.aggregate("COUNT|APPROX_COUNT_DISTINCT(ANY...)", bind_count);
  table.aggregate("SUM|AVG(NUMBER)", bind_sum);
  table.aggregate("VARIANCE|VAR_SAMP|VAR_POP|STDDEV|STDDEV_SAMP|STDDEV_POP(NUMBER)", bind_variance);
}

}  // namespace flow::sql
