#pragma once

// The ways in which an aggregate keeps values, as rules for `AccumulatorOf`.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <string>
#include <utility>

#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/expressions/accumulator.hpp"

namespace flow::sql::kept {

/// The one value that is `Better` than each other, or that came first among equals. It cannot retract.
template <class T, class Better>
struct Best {
  static constexpr bool needs_extra = std::same_as<T, Text>;
  static constexpr std::size_t words = needs_extra ? 1 : 1 + words_for<T>;

  static void add(State state, const Column& values, std::uint32_t row, Int) { offer(state, values.get<T>(row)); }
  static void merge(State state, ConstState later) {
    if (later.words[0] != 0) offer(state, held(later));
  }
  static ValueView result(ConstState state, std::string&) { return state.words[0] == 0 ? ValueView() : held(state); }

 private:
  static T held(auto state) {
    T value{};
    if constexpr (needs_extra) {
      value = state.extra->text;
    } else {
      std::memcpy(&value, state.words + 1, sizeof value);
    }
    return value;
  }

  static void offer(State state, T value) {
    if (std::exchange(state.words[0], 1) != 0 && !Better()(value, held(state))) return;
    if constexpr (needs_extra) {
      state.extra->text = value;
    } else {
      std::memcpy(state.words + 1, &value, sizeof value);
    }
  }
};

using Counts = decltype(Tally::sorted);

/// Counts each value, in order. A key is the value's sort key, then the encoded value, then the length of the first.
struct Sorted {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 0;

  Type type;
  std::function<ValueView(const Counts&, std::string&)> finish = {};
  mutable std::string last_key = {};

  /// It lasts until the next call.
  const std::string& key_of(const Column& values, std::uint32_t row) const {
    last_key.clear();
    encode_sort_key(values, row, type, {}, last_key);
    const auto length = static_cast<std::uint32_t>(last_key.size());
    encode_cell(values, row, last_key);
    serialize(length, last_key);
    return last_key;
  }

  static Text encoded_in(Text key) {
    key = {key.data(), key.size() - sizeof(std::uint32_t)};
    return key.substr(from_bytes<std::uint32_t>({key.end(), sizeof(std::uint32_t)}));
  }

  void add(State state, const Column& values, std::uint32_t row, Int times) const {
    count(tally_of(state).sorted, key_of(values, row), times);
  }

  static void merge(State state, ConstState later) {
    for (const auto& [key, times] : tally_of(later).sorted) count(tally_of(state).sorted, key, times);
  }

  ValueView result(ConstState state, std::string& scratch) const {
    scratch.clear();
    return finish(tally_of(state).sorted, scratch);
  }

  /// Returns by how much the count has changed: what was never added is not taken out.
  static Int count(Counts& counts, const std::string& key, Int times) {
    const auto entry = counts.try_emplace(key).first;
    const Int change = std::max(times, -entry->second);
    entry->second += change;
    if (entry->second == 0) counts.erase(entry);
    return change;
  }
};

/// Counts doubles as `Sorted` does. The text is the key where the last result lay, near which the next will. The words
/// count all values, and those below that key.
struct Percentile {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 2;

  double share = 0;
  Sorted sorted = {Type::double_precision()};

  void add(State state, const Column& values, std::uint32_t row, Int times) const {
    count(state, sorted.key_of(values, row), times);
  }
  static void merge(State state, ConstState later) {
    for (const auto& [key, times] : tally_of(later).sorted) count(state, key, times);
  }

  void catch_up(State state) const {
    if (state.words[0] == 0) return;
    const auto [entry, below] = seek({state.words, state.extra}, rank_in(state));
    state.extra->text = entry->first;
    state.words[1] = below;
  }

  ValueView result(ConstState state, std::string&) const {
    if (state.words[0] == 0) return {};
    const auto at = [&](double rank) {
      return *RowReader(Sorted::encoded_in(seek(state, rank).first->first)).read<double>();
    };
    const double rank = rank_in(state);
    const double lower = at(rank);
    return lower + (at(std::ceil(rank)) - lower) * (rank - std::floor(rank));
  }

 private:
  double rank_in(auto state) const { return share * static_cast<double>(state.words[0] - 1); }

  static void count(State state, const std::string& key, Int times) {
    const Int change = Sorted::count(tally_of(state).sorted, key, times);
    state.words[0] += change;
    if (key < state.extra->text) state.words[1] += change;
  }

  /// The entry that holds the value of that rank, rounded down, and how many values are below it.
  static std::pair<Counts::const_iterator, Int> seek(ConstState state, double rank) {
    const auto wanted = static_cast<Int>(rank);
    auto entry = tally_of(state).sorted.lower_bound(state.extra->text);
    Int below = state.words[1];
    while (wanted < below) below -= (--entry)->second;
    while (wanted >= below + entry->second) below += (entry++)->second;
    return {entry, below};
  }
};

/// All values, encoded, in the order in which they came.
struct List {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 0;

  std::function<ValueView(Text all, std::string&)> finish;

  static void add(State state, const Column& values, std::uint32_t row, Int times) {
    std::string& list = state.extra->text;
    if (times > 0) return encode_cell(values, row, list);
    std::string gone;
    encode_cell(values, row, gone);
    for (RowReader reader(list); !reader.at_end();) {
      if (reader.skip() != gone) continue;
      list.erase(list.size() - reader.rest().size() - gone.size(), gone.size());
      return;
    }
  }

  static void merge(State state, ConstState later) { state.extra->text += later.extra->text; }

  ValueView result(ConstState state, std::string& scratch) const {
    scratch.clear();
    return finish(state.extra->text, scratch);
  }
};

/// Gives the first or the last value, and finds any to retract in logarithmic time. Each has two keys: one in the order
/// of arrival, and after all those one in the order of the values. The word counts arrivals.
struct Arrivals {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 1;

  Storage storage;
  bool gives_last;

  static void add(State state, const Column& values, std::uint32_t row, Int times) {
    std::string value;
    encode_cell(values, row, value);
    if (times > 0) return append(state, value);
    Counts& keys = tally_of(state).sorted;
    const auto oldest = keys.lower_bound(by_value + value);
    if (oldest == keys.end() || !oldest->first.starts_with(by_value + value)) return;
    keys.erase(by_arrival + oldest->first.substr(1 + value.size()) + value);
    keys.erase(oldest);
  }

  static void merge(State state, ConstState later) {
    for (const auto& entry : tally_of(later).sorted) {
      if (entry.first.front() == by_arrival) append(state, std::string(value_in(entry.first)));
    }
  }

  ValueView result(ConstState state, std::string&) const {
    const Counts& keys = tally_of(state).sorted;
    if (keys.empty()) return {};
    const auto chosen = gives_last ? std::prev(keys.lower_bound(std::string(1, by_value))) : keys.begin();
    return RowReader(value_in(chosen->first)).read_view(storage);
  }

 private:
  static constexpr char by_arrival = 'a';
  static constexpr char by_value = 'v';

  static Text value_in(Text key) { return key.substr(1 + sizeof(std::uint64_t)); }

  static void append(State state, const std::string& value) {
    const Bytes number = to_bytes(std::byteswap(static_cast<std::uint64_t>(state.words[0]++)));
    tally_of(state).sorted.emplace(by_arrival + number + value, 1);
    tally_of(state).sorted.emplace(by_value + value + number, 1);
  }
};

}  // namespace flow::sql::kept
