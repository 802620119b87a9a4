// Reads from a join's conditions which operator it needs.

#include <algorithm>

#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/functions/time_unit.hpp"
#include "libflow/sql/planner/traits.hpp"

namespace flow::sql {
namespace {

using Kind = JoinStrategy::Kind;
using Key = JoinStrategy::Key;

/// In milliseconds: sums of these cannot overflow.
constexpr Int longest_shift = Int{1} << 46;

/// A column plus a constant.
struct ShiftedTime {
  Expression column;
  Duration shift{};
};

std::optional<std::int64_t> constant_of(const Expression& value) {
  if (!value.is_constant()) return std::nullopt;
  const Value number = evaluate_constant(value);
  const Int* integer = std::get_if<Int>(&number);
  return integer != nullptr && -longest_shift < *integer && *integer < longest_shift ? std::optional(*integer)
                                                                                     : std::nullopt;
}

/// Whether the call gives one of its arguments moved by a fixed time: which, and how far.
std::optional<std::pair<std::size_t, Duration>> shift_of(const Expression& call) {
  const Expressions& arguments = call.arguments();
  if (call.is_call("CAST")) {
    const bool exact =
        arguments[0].type().id == call.type().id && call.type().precision >= arguments[0].type().precision;
    return exact ? std::optional(std::pair(std::size_t{0}, Duration(0))) : std::nullopt;
  }
  if (call.is_call("TIMESTAMPADD") && arguments[0].is_constant()) {
    const TimeUnit& unit = time_unit(in_capitals(std::get<std::string>(evaluate_constant(arguments[0]))));
    const std::optional<std::int64_t> count = constant_of(arguments[1]);
    if (unit.in_months || unit.size == 0 || !count || std::abs(*count) > longest_shift / unit.size) return std::nullopt;
    return std::pair(std::size_t{2}, Duration(*count * unit.size));
  }
  if (arguments.size() != 2 || (!call.is_call("+") && !call.is_call("-"))) return std::nullopt;
  const std::size_t time = arguments[0].type().is_timestamp() ? 0 : 1;
  const Expression& interval = arguments[1 - time];
  const auto millis = interval.type().id == TypeId::day_interval ? constant_of(interval) : std::nullopt;
  if (!millis) return std::nullopt;
  return std::pair(time, Duration(call.is_call("+") ? *millis : -*millis));
}

std::optional<ShiftedTime> as_shifted_time(const Expression& value) {
  if (!value.type().is_timestamp() || value.kind() == Expression::Kind::literal) return std::nullopt;
  if (is_column(value)) return ShiftedTime{value};
  const auto step = shift_of(value);
  std::optional<ShiftedTime> time = step ? as_shifted_time(value.arguments()[step->first]) : std::nullopt;
  if (time) time->shift += step->second;
  return time;
}

class JoinReading {
 public:
  JoinReading(const Relation& relation, const Join& join, const Traits& left, const Traits& right)
      : relation_(relation), join_(join), sides_{&left, &right}, left_width_(left.columns.size()) {}

  JoinStrategy choose() const {
    JoinStrategy regular = with_keys(join_.conditions);
    if (join_.as_of) return as_of(std::move(regular));
    if (sides_[left_side]->updating || sides_[right_side]->updating) return regular;
    if (std::optional<JoinStrategy> windows = by_windows(regular)) return std::move(*windows);
    return by_interval().value_or(std::move(regular));
  }

 private:
  bool is_of(std::size_t side, const Expression& value) const {
    const bool within =
        side == left_side ? reads_only(value, 0, left_width_) : reads_only(value, left_width_, SIZE_MAX);
    return within && !columns_in(value).empty() && value.is_deterministic();
  }

  Expression on_the_right(const Expression& value) const {
    return replace_columns(value, shifted_by(-static_cast<std::int64_t>(left_width_)));
  }

  std::optional<Key> as_key(const Expression& condition) const {
    const bool negated = condition.is_call("NOT");
    const Expression& test = negated ? condition.arguments().front() : condition;
    const bool null_matches = test.is_call(negated ? "IS DISTINCT FROM" : "IS NOT DISTINCT FROM");
    if (!null_matches && !condition.is_call("=")) return std::nullopt;
    Expressions sides = test.arguments();
    if (!is_of(left_side, sides[0])) std::swap(sides[0], sides[1]);
    const std::optional<Type> type = common_type(sides[0].type(), sides[1].type());
    if (!type || !is_of(left_side, sides[0]) || !is_of(right_side, sides[1])) return std::nullopt;
    return Key{{cast(sides[0], *type), cast(on_the_right(sides[1]), *type)}, null_matches};
  }

  JoinStrategy with_keys(const Expressions& conditions) const {
    JoinStrategy strategy;
    for (const Expression& condition : conditions) {
      const std::optional<Key> key = as_key(condition);
      key ? strategy.keys.push_back(*key) : strategy.other_conditions.push_back(condition);
    }
    return strategy;
  }

  std::optional<JoinStrategy> by_windows(JoinStrategy strategy) const {
    const auto equating = [&](Role role) {
      return std::ranges::find_if(strategy.keys, [&](const Key& key) {
        const ColumnTraits left = sides_[left_side]->of(key.sides[left_side]);
        return left.role == role && left == sides_[right_side]->of(key.sides[right_side]);
      });
    };
    const auto end = equating(Role::window_end);
    if (end == strategy.keys.end() || equating(Role::window_start) == strategy.keys.end()) return std::nullopt;
    strategy.kind = Kind::windows;
    strategy.times = {end->sides[left_side], end->sides[right_side]};
    strategy.zoned = sides_[left_side]->of(end->sides[left_side]).zoned;
    strategy.keys.erase(end);
    return strategy;
  }

  /// What a comparison says of the right's time less the left's.
  struct Bound {
    std::array<std::optional<Expression>, 2> times;
    Duration lower = Duration::min();
    Duration upper = Duration::max();
  };

  std::optional<Bound> as_bound(const Expression& condition) const {
    bool at_least = condition.is_call(">") || condition.is_call(">=") || condition.is_call("=");
    bool at_most = condition.is_call("<") || condition.is_call("<=") || condition.is_call("=");
    if (!at_least && !at_most) return std::nullopt;
    std::optional<ShiftedTime> right = as_shifted_time(condition.arguments()[0]);
    std::optional<ShiftedTime> left = as_shifted_time(condition.arguments()[1]);
    if (!left || !right || left->column.type().id != right->column.type().id) return std::nullopt;
    if (is_of(left_side, right->column)) {
      std::swap(left, right);
      std::swap(at_least, at_most);
    }
    if (!is_of(left_side, left->column) || !is_of(right_side, right->column)) return std::nullopt;

    Bound bound{{left->column, on_the_right(right->column)}};
    const ColumnTraits one = sides_[left_side]->of(*bound.times[left_side]);
    const ColumnTraits other = sides_[right_side]->of(*bound.times[right_side]);
    if (!one.is_time() || !other.is_time() || one.is_event_time() != other.is_event_time()) return std::nullopt;
    const Duration margin(condition.name().ends_with('=') ? 0 : 1);
    if (at_least) bound.lower = left->shift - right->shift + margin;
    if (at_most) bound.upper = left->shift - right->shift - margin;
    return bound;
  }

  std::optional<JoinStrategy> by_interval() const {
    std::optional<Bound> all;
    Expressions others;
    for (const Expression& condition : join_.conditions) {
      const std::optional<Bound> bound = as_bound(condition);
      if (!all) all = bound;
      if (bound && bound->times == all->times) {
        all = {all->times, std::max(all->lower, bound->lower), std::min(all->upper, bound->upper)};
      } else {
        others.push_back(condition);
      }
    }
    if (!all || all->lower == Duration::min() || all->upper == Duration::max()) return std::nullopt;
    JoinStrategy strategy = with_keys(others);
    strategy.kind = Kind::interval;
    strategy.times = all->times;
    strategy.bounds = {all->lower, all->upper, !sides_[left_side]->of(*all->times[left_side]).is_event_time()};
    return strategy;
  }

  JoinStrategy as_of(JoinStrategy strategy) const {
    const Place& place = relation_.place;
    if (join_.kind != JoinKind::inner && join_.kind != JoinKind::left) {
      refuse_at(place, "FOR SYSTEM_TIME AS OF in a RIGHT or FULL join");
    }
    const ColumnTraits time = sides_[left_side]->of(*join_.as_of);
    if (!time.is_time()) fail_at(place, "FOR SYSTEM_TIME AS OF needs a time attribute of the left table");
    if (time.is_event_time()) return temporal();
    strategy.kind = Kind::lookup;
    return strategy;
  }

  /// Only the versions' key divides the state. Further equalities test the version that it has found.
  JoinStrategy temporal() const {
    const Place& place = relation_.place;
    const Traits& right = *sides_[right_side];
    if (sides_[left_side]->updating) refuse_at(place, "a temporal join of an updating table");
    if (!right.version_key || !right.event_time()) {
      fail_at(place,
              "a temporal join needs a versioned table on its right\n  That is one with a primary key and a watermark, "
              "or a view that keeps each key's last row, and has no filter after that.");
    }
    JoinStrategy strategy{Kind::temporal};
    strategy.times = {join_.as_of, column_of(relation_.inputs[right_side]->fields, *right.event_time())};
    if (strategy.times[left_side]->type().id != strategy.times[right_side]->type().id) {
      fail_at(place, "the times of a temporal join must both be TIMESTAMP, or both TIMESTAMP_LTZ");
    }
    ColumnSet unmatched = *right.version_key;
    for (const Expression& condition : join_.conditions) {
      const std::optional<Key> key = as_key(condition);
      const auto column = key ? uncast(key->sides[right_side]) : std::nullopt;
      const bool finds_version = column && unmatched.erase(*column) > 0;
      finds_version ? strategy.keys.push_back(*key) : strategy.other_conditions.push_back(condition);
    }
    if (!unmatched.empty())
      fail_at(place, "a temporal join's condition must equate the right table's whole primary key");
    return strategy;
  }

  static std::optional<std::uint32_t> uncast(const Expression& value) {
    if (value.is_call("CAST")) return uncast(value.arguments().front());
    return is_column(value) ? std::optional(value.index()) : std::nullopt;
  }

  const Relation& relation_;
  const Join& join_;
  std::array<const Traits*, 2> sides_;
  std::size_t left_width_;
};

}  // namespace

JoinStrategy Analysis::strategy(const Relation& relation, const Join& join) {
  const JoinReading reading(relation, join, traits(relation.inputs[left_side]), traits(relation.inputs[right_side]));
  return at_place(relation.place, [&] { return reading.choose(); });
}

}  // namespace flow::sql
