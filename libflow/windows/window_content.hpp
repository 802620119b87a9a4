#pragma once

// What a window keeps of its records until it fires.

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "libflow/windows/aggregates.hpp"
#include "libflow/windows/window.hpp"

namespace flow {

/// Lets a merge append the shorter of two sessions' records to the longer, unless both are short. Otherwise a session
/// that grows backwards, as on newest-first input, would be copied whole at each merge.
template <class Records>
void put_longer_first(Records& first, Records& second) {
  constexpr std::size_t few_records = 64;
  if (second.size() > std::max(first.size(), few_records)) std::swap(first, second);
}

/// Only an accumulator.
template <class T, class Aggregate>
struct AggregatedContent {
  using Stored = AccumulatorOf<Aggregate, T>;

  Aggregate aggregate;

  Stored start(const T& value, Timestamp) const { return aggregate.start(value); }
  void add(Stored& total, const T& value, Timestamp) const { aggregate.add(total, value); }
  void merge(Stored& total, Stored& later) const {
    if constexpr (keeps_records<Aggregate>) put_longer_first(total, later);
    aggregate.merge(total, std::as_const(later));
  }
  void fire(const Stored& total, const Window&, auto emit) const { emit(aggregate.result(total)); }
};

template <class T>
struct Stamped {
  T value{};
  Timestamp time;

  BOOST_DESCRIBE_CLASS(Stamped, (), (value, time), (), ())
};

/// Removes records from a window, for good. They are in the order in which they came, except that sessions which
/// have merged lie one after the other.
template <class T>
using Evictor = std::function<void(std::vector<Stamped<T>>&, const Window&)>;

template <class T>
struct Evictors {
  Evictor<T> before_firing = {};
  Evictor<T> after_firing = {};
};

/// The records themselves, so that evictors can choose among them.
template <class T, class Aggregate>
struct EvictingContent {
  using Stored = std::vector<Stamped<T>>;

  Aggregate aggregate;
  Evictors<T> evictors;

  static Stored start(const T& value, Timestamp time) { return {{value, time}}; }
  static void add(Stored& records, const T& value, Timestamp time) { records.push_back({value, time}); }
  static void merge(Stored& records, Stored& later) {
    put_longer_first(records, later);
    aggregates::AllRecords::merge(records, later);
  }

  void fire(Stored& records, const Window& window, auto emit) const {
    if (evictors.before_firing) evictors.before_firing(records, window);
    if (records.empty()) return;
    auto total = aggregate.start(records.front().value);
    for (auto record = records.begin() + 1; record != records.end(); ++record) aggregate.add(total, record->value);
    emit(aggregate.result(total));
    if (evictors.after_firing) evictors.after_firing(records, window);
  }
};

/// An evictor that keeps the last `count` records to arrive.
inline auto keep_last(std::size_t count) {
  return [count](auto& records, const Window&) {
    if (records.size() > count) records.erase(records.begin(), records.end() - static_cast<std::ptrdiff_t>(count));
  };
}

/// An evictor that keeps the records less than `span` before the window's latest.
inline auto keep_recent(Duration span) {
  return [span](auto& records, const Window&) {
    Timestamp latest = Timestamp::min();
    for (const auto& record : records) latest = std::max(latest, record.time);
    std::erase_if(records, [&](const auto& record) { return latest - record.time >= span; });
  };
}

}  // namespace flow
