#pragma once

// The ways in which an aggregate keeps values, as rules for `AccumulatorOf`.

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

/// All values, encoded, in the order in which they came. The word is where the last starts.
struct List {
  static constexpr bool needs_extra = true;
  static constexpr std::size_t words = 1;

  /// Also gets the last value.
  std::function<ValueView(Text all, Text last, std::string&)> finish;

  static void add(State state, const Column& values, std::uint32_t row, Int times) {
    std::string& list = state.extra->text;
    const std::size_t end = list.size();
    encode_cell(values, row, list);
    if (times > 0) {
      state.words[0] = static_cast<Int>(end);
      return;
    }
    const std::string gone = list.substr(end);
    list.resize(end);
    std::size_t previous = 0;
    for (RowReader reader(list); !reader.at_end();) {
      const std::size_t start = end - reader.rest().size();
      if (reader.skip() == gone) {
        state.words[0] = reader.at_end() ? static_cast<Int>(previous) : state.words[0] - std::ssize(gone);
        list.erase(start, gone.size());
        return;
      }
      previous = start;
    }
  }

  static void merge(State state, ConstState later) {
    if (!later.extra->text.empty()) state.words[0] = std::ssize(state.extra->text) + later.words[0];
    state.extra->text += later.extra->text;
  }

  ValueView result(ConstState state, std::string& scratch) const {
    const Text all = state.extra->text;
    scratch.clear();
    return finish(all, all.substr(static_cast<std::size_t>(state.words[0])), scratch);
  }
};

}  // namespace flow::sql::kept
