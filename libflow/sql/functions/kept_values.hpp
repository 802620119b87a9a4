#pragma once

// The ways in which an aggregate keeps values, as rules for `AccumulatorOf`.

#include <cstring>
#include <functional>
#include <string>
#include <utility>

#include "libflow/formats/values/stored_numbers.hpp"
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

using Counts = decltype(Tally::sorted);

/// Counts each value, in order. A key is the value's sort key, then the encoded value, then the length of the first.
struct Sorted {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 0;

  Type type;
  std::function<ValueView(const Counts&, std::string&)> finish;

  static Text encoded_in(Text key) {
    key = {key.data(), key.size() - sizeof(std::uint32_t)};
    return key.substr(from_bytes<std::uint32_t>({key.end(), sizeof(std::uint32_t)}));
  }

  void add(State state, const Column& values, std::uint32_t row, Int times) const {
    std::string& key = state.extra->text;
    encode_sort_key(values, row, type, {}, key);
    const auto length = static_cast<std::uint32_t>(key.size());
    encode_cell(values, row, key);
    serialize(length, key);
    count(tally_of(state).sorted, key, times);
    key.clear();
  }

  static void merge(State state, ConstState later) {
    for (const auto& [key, times] : tally_of(later).sorted) count(tally_of(state).sorted, key, times);
  }

  ValueView result(ConstState state, std::string& scratch) const {
    scratch.clear();
    return finish(tally_of(state).sorted, scratch);
  }

 private:
  static void count(Counts& counts, const std::string& key, Int times) {
    const auto entry = counts.try_emplace(key).first;
    entry->second += times;
    if (entry->second <= 0) counts.erase(entry);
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
    const Bytes number = to_bytes(__builtin_bswap64(static_cast<std::uint64_t>(state.words[0]++)));
    tally_of(state).sorted.emplace(by_arrival + number + value, 1);
    tally_of(state).sorted.emplace(by_value + value + number, 1);
  }
};

}  // namespace flow::sql::kept
