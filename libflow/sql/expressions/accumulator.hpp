#pragma once

// How an aggregate function is run: as a rule for one value, on its share of a group's totals.

#include <memory>
#include <span>

#include "libflow/sql/expressions/totals.hpp"
#include "libflow/sql/functions/call.hpp"

namespace flow::sql {

/// One aggregate's share of a `Totals`. Only one that asked for an `Extra` has it.
template <class Word, class Rest>
struct BasicState {
  Word* words;
  Rest* extra;
};
using State = BasicState<Int, Extra>;
using ConstState = BasicState<const Int, const Extra>;

template <class T>
inline constexpr std::size_t words_for = (sizeof(T) + 7) / 8;

/// Where that share lies.
class Slot {
 public:
  /// Hands out places one after the other.
  class Allocator {
   public:
    Slot take(std::size_t words, bool needs_extra) {
      if (needs_extra || words_ + words > Words().size()) return {extras_++, true};
      return {std::exchange(words_, words_ + words), false};
    }

   private:
    std::size_t words_ = 0;
    std::size_t extras_ = 0;
  };

  State in(Totals& totals) const {
    if (!is_extra_) return {totals.words.data() + index_, nullptr};
    if (totals.extras.size() <= index_) totals.extras.resize(index_ + 1);
    return {totals.extras[index_].words.data(), &totals.extras[index_]};
  }

  ConstState in(const Totals& totals) const {
    if (!is_extra_) return {totals.words.data() + index_, nullptr};
    const Extra& extra = index_ < totals.extras.size() ? totals.extras[index_] : untouched;
    return {extra.words.data(), &extra};
  }

 private:
  Slot(std::size_t index, bool is_extra) : index_(index), is_extra_(is_extra) {}

  static inline const Extra untouched{};
  std::size_t index_;
  bool is_extra_;
};

inline Tally& tally_of(State state) {
  return state.extra->tally.empty() ? state.extra->tally.emplace_back() : state.extra->tally.front();
}

inline const Tally& tally_of(ConstState state) {
  static const Tally none;
  return state.extra->tally.empty() ? none : state.extra->tally.front();
}

/// Sums up the values of one column that are not NULL. It throws an `Error` without the aggregate's name.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// `times` is 1, or -1 to retract.
  virtual void add(const Column& values, std::uint32_t row, Int times, Totals& totals) const = 0;
  virtual void prefetch(const Column& /*values*/, std::span<const Addition> /*additions*/) const {}
  virtual void merge(Totals& totals, const Totals& later) const = 0;
  /// `add` may put work off, which must be done before `result` is asked for.
  virtual bool is_behind(const Totals& /*totals*/) const { return false; }
  virtual void catch_up(Totals& /*totals*/) const {}
  /// Text may be built in `scratch`.
  virtual ValueView result(const Totals& totals, std::string& scratch) const = 0;
};

/// `Rule` has `words`, `needs_extra`, `add(State, const Column&, row, times)`, `merge(State, ConstState)` and
/// `result(ConstState, scratch)`. If it has `catch_up(State)`, that only makes `result` faster.
template <class Rule>
class AccumulatorOf final : public Accumulator {
 public:
  AccumulatorOf(Rule rule, Slot::Allocator& places)
      : rule_(std::move(rule)), place_(places.take(Rule::words, Rule::needs_extra)) {}

  void add(const Column& values, std::uint32_t row, Int times, Totals& totals) const override {
    if (!values.is_null(row)) rule_.add(place_.in(totals), values, row, times);
  }

  void merge(Totals& totals, const Totals& later) const override { rule_.merge(place_.in(totals), place_.in(later)); }
  void catch_up([[maybe_unused]] Totals& totals) const override {
    if constexpr (requires { &Rule::catch_up; }) rule_.catch_up(place_.in(totals));
  }
  ValueView result(const Totals& totals, std::string& scratch) const override {
    return rule_.result(place_.in(totals), scratch);
  }

 private:
  Rule rule_;
  Slot place_;
};

/// What the binder of an aggregate function is given, and what it works out.
struct AggregateBinding {
  /// The binder leaves the values to sum up as the first argument.
  Call call;
  Retraction retraction = Retraction::none;
  Slot::Allocator& places;

  Type type = {};
  bool order_blind = true;
  /// Whether adding a value may throw.
  bool can_fail = true;
  std::unique_ptr<Accumulator> accumulator = {};

  template <class Rule>
  void use(Type result, Rule rule) {
    type = std::move(result);
    accumulator = std::make_unique<AccumulatorOf<Rule>>(std::move(rule), places);
  }
};

/// Passes on each value only once. If `inner` can fail, that is at once, so that the error names the value's row.
std::unique_ptr<Accumulator> distinct(std::unique_ptr<Accumulator> inner, Storage storage, bool can_fail,
                                      Slot::Allocator& places);

}  // namespace flow::sql
