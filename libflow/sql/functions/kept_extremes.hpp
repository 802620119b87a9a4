#pragma once

// Rules for a MIN or a MAX of numbers that are taken out again, which do without a sorted tree.

#include <algorithm>
#include <utility>

#include "libflow/formats/values/stored_numbers.hpp"
#include "libflow/sql/expressions/accumulator.hpp"

namespace flow::sql::kept {

/// The best of numbers that leave in the order in which they came. It keeps only those that no later one is `Better`
/// than, side by side in the text. The word says where the first of them lies, which is the best.
template <class T, class Better>
struct Contenders {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 1;

  static void add(State state, const Column& values, std::uint32_t row, Int times) {
    times > 0 ? enter(state, values.get<T>(row)) : leave(state, values.get<T>(row));
  }
  static void merge(State state, ConstState later) {
    for (std::size_t at = start(later); at < end(later); at += sizeof(T)) enter(state, value_at(later, at));
  }
  static ValueView result(ConstState state, std::string&) {
    return start(state) == end(state) ? ValueView() : value_at(state, start(state));
  }

 private:
  static std::size_t start(auto state) { return static_cast<std::size_t>(state.words[0]); }
  static std::size_t end(auto state) { return state.extra->text.size(); }
  static T value_at(auto state, std::size_t at) { return formats::load<T>(state.extra->text.data() + at); }

  static void enter(State state, T value) {
    std::size_t kept = end(state);
    while (kept > start(state) && Better()(value, value_at(state, kept - sizeof(T)))) kept -= sizeof(T);
    state.extra->text.resize(kept + sizeof(T));
    formats::store(value, state.extra->text.data() + kept);
  }

  static void leave(State state, T value) {
    if (start(state) == end(state) || Better()(value_at(state, start(state)), value)) return;
    state.words[0] += sizeof(T);
    if (2 * start(state) >= end(state)) state.extra->text.erase(0, std::exchange(state.words[0], 0));
  }
};

/// The best of integers that leave in any order. One that has left stays in the heap until it comes to the top, or
/// until most there have left.
template <class Better>
struct Heap {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 0;

  static void add(State state, const Column& values, std::uint32_t row, Int times) {
    count(tally_of(state), values.get<Int>(row), times);
  }
  static void merge(State state, ConstState later) {
    for (const auto& [value, times] : tally_of(later).numbers) count(tally_of(state), value, times);
  }
  static ValueView result(ConstState state, std::string&) {
    const std::vector<Int>& heap = tally_of(state).heap;
    return heap.empty() ? ValueView() : heap.front();
  }

 private:
  static constexpr auto worse = [](Int below, Int above) { return Better()(above, below); };

  static void count(Tally& tally, Int value, Int times) {
    const auto [entry, is_new] = tally.numbers.try_emplace(value);
    entry->second += times;
    if (entry->second <= 0) {
      tally.numbers.erase(entry);
      drop_those_that_left(tally);
    } else if (is_new) {
      tally.heap.push_back(value);
      std::ranges::push_heap(tally.heap, worse);
    }
  }

  static void drop_those_that_left(Tally& tally) {
    std::vector<Int>& heap = tally.heap;
    if (heap.size() > 2 * tally.numbers.size()) {
      if (is_sparse(tally.numbers)) tally.numbers.rehash(0);
      heap.clear();
      for (const auto& entry : tally.numbers) heap.push_back(entry.first);
      std::ranges::make_heap(heap, worse);
    }
    for (; !heap.empty() && !tally.numbers.contains(heap.front()); heap.pop_back()) std::ranges::pop_heap(heap, worse);
  }
};

}  // namespace flow::sql::kept
