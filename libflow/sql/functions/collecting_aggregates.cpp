// The aggregates that keep some or all of their values.

#include <cmath>
#include <cstring>

#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/expressions/accumulator.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

/// The one value that is `Better` than each other, or that came first among equals. It cannot retract.
template <class T, class Better>
struct Best {
  static constexpr bool needs_extra = std::same_as<T, Text>;
  static constexpr std::size_t words = needs_extra ? 1 : 1 + sizeof(T) / sizeof(Int);

  static void add(State state, const Column& values, std::uint32_t row, Int) { offer(state, values.get<T>(row)); }
  static void merge(State state, ConstState later) {
    if (later.words[0] != 0) offer(state, kept(later));
  }
  static ValueView result(ConstState state, std::string&) { return state.words[0] == 0 ? ValueView() : kept(state); }

 private:
  static T kept(auto state) {
    T value{};
    if constexpr (needs_extra) {
      value = state.extra->text;
    } else {
      std::memcpy(&value, state.words + 1, sizeof value);
    }
    return value;
  }

  static void offer(State state, T value) {
    if (std::exchange(state.words[0], 1) != 0 && !Better()(value, kept(state))) return;
    if constexpr (needs_extra) {
      state.extra->text = value;
    } else {
      std::memcpy(state.words + 1, &value, sizeof value);
    }
  }
};

/// NaN is above all, whenever it comes.
struct Lower {
  bool operator()(auto value, auto kept) const { return value < kept; }
  bool operator()(double value, double kept) const { return value < kept || (std::isnan(kept) && !std::isnan(value)); }
};
struct Higher {
  bool operator()(auto value, auto kept) const { return Lower()(kept, value); }
};
struct Never {
  bool operator()(auto, auto) const { return false; }
};
struct Always {
  bool operator()(auto, auto) const { return true; }
};

template <class Better>
void use_best(AggregateBinding& binding) {
  const Type& type = binding.call.type(0);
  with_storage(type.storage(), [&]<class T>(T) { binding.use(type, Best<T, Better>()); });
}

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
    if ((entry->second += times) <= 0) counts.erase(entry);
  }
};

template <class Better>
void bind_extreme(AggregateBinding& binding) {
  const Type& type = binding.call.type(0);
  if (!binding.retracts && !type.is_nested()) return use_best<Better>(binding);
  binding.use(type, Sorted{type, [storage = type.storage()](const Counts& counts, std::string&) {
                             if (counts.empty()) return ValueView();
                             const std::string& key =
                                 std::same_as<Better, Lower> ? counts.begin()->first : counts.rbegin()->first;
                             return RowReader(Sorted::encoded_in(key)).read_view(storage);
                           }});
}

void bind_collect(AggregateBinding& binding) {
  const Type& type = binding.call.type(0);
  binding.use(Type::map(type, Type::integer()), Sorted{type, [](const Counts& counts, std::string& map) -> ValueView {
                                                         for (const auto& [key, times] : counts)
                                                           encode(times, map += Sorted::encoded_in(key));
                                                         return map;
                                                       }});
}

void bind_percentile(AggregateBinding& binding) {
  const Value given = binding.call.constant(1);
  const double share = is_null(given) ? -1 : std::get<double>(given);
  if (!(share >= 0 && share <= 1)) binding.call.refuse("The percentage must be from 0 to 1.");
  binding.use(Type::double_precision(),
              Sorted{Type::double_precision(), [share](const Counts& counts, std::string&) -> ValueView {
                       if (counts.empty()) return {};
                       const auto at = [&](double rank) {
                         auto entry = counts.begin();
                         for (auto left = static_cast<Int>(rank); left >= entry->second; ++entry) left -= entry->second;
                         return *RowReader(Sorted::encoded_in(entry->first)).read<double>();
                       };
                       Int total = 0;
                       for (const auto& entry : counts) total += entry.second;
                       const double rank = share * static_cast<double>(total - 1);
                       const double lower = at(std::floor(rank));
                       return lower + (at(std::ceil(rank)) - lower) * (rank - std::floor(rank));
                     }});
}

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

template <class Better>
void bind_first_or_last(AggregateBinding& binding) {
  binding.order_blind = false;
  if (!binding.retracts) return use_best<Better>(binding);
  binding.use(binding.call.type(0), List{[storage = binding.call.type(0).storage()](Text all, Text last, std::string&) {
                if (all.empty()) return ValueView();
                return RowReader(std::same_as<Better, Never> ? all : last).read_view(storage);
              }});
}

/// Of encoded values that are text.
std::string& append_joined(Text all, Text separator, std::string& out) {
  for (RowReader reader(all); !reader.at_end();) {
    out += *reader.read<Text>();
    if (!reader.at_end()) out += separator;
  }
  return out;
}

void use_joined(AggregateBinding& binding, Type type, std::string separator) {
  binding.order_blind = false;
  const auto finish = [=](Text all, Text, std::string& joined) {
    return all.empty() ? ValueView() : append_joined(all, separator, joined);
  };
  binding.use(std::move(type), List{finish});
}

void bind_listagg(AggregateBinding& binding) {
  const Value separator = binding.call.size() == 2 ? binding.call.constant(1) : Value(",");
  use_joined(binding, Type::string(), is_null(separator) ? "" : std::get<std::string>(separator));
}

/// An array of one element is never NULL, and arrays side by side are one array.
void bind_array_agg(AggregateBinding& binding) {
  binding.call.arguments = {call("ARRAY", binding.call.arguments)};
  use_joined(binding, binding.call.type(0), "");
}

void bind_single_value(AggregateBinding& binding) {
  const Type type = binding.call.type(0);
  binding.call.arguments = {call("ARRAY", binding.call.arguments)};
  binding.use(type, List{[storage = type.storage()](Text all, Text last, std::string&) {
                if (all.empty()) return ValueView();
                if (all.size() != last.size()) fail("a subquery that stands for one value has given more than one row");
                return RowReader(*RowReader(all).read<Text>()).read_view(storage);
              }});
}

/// Each row makes an object or an array of its own. What is within the brackets, if anything, is the value to keep.
void take_json_of_each_row(AggregateBinding& binding, Text function) {
  const Expression one = call(function, binding.call.arguments);
  const Expression length = call("-", {call("CHAR_LENGTH", {one}), number_literal("2")});
  binding.call.arguments = {
      call("NULLIF", {call("SUBSTRING", {one, number_literal("2"), length}), string_literal("")})};
}

void bind_json_arrayagg(AggregateBinding& binding) {
  take_json_of_each_row(binding, "JSON_ARRAY");
  binding.order_blind = false;
  const auto finish = [](Text all, Text, std::string& json) -> ValueView {
    return append_joined(all, ",", json = "[") += ']';
  };
  binding.use(Type::string(), List{finish});
}

void bind_json_objectagg(AggregateBinding& binding) {
  take_json_of_each_row(binding, "JSON_OBJECT");
  const auto finish = [](const Counts& members, std::string& json) -> ValueView {
    std::string all;
    for (const auto& entry : members) all += Sorted::encoded_in(entry.first);
    return append_joined(all, ",", json = "{") += '}';
  };
  binding.use(Type::string(), Sorted{Type::string(), finish});
}

}  // namespace

void add_collecting_aggregates(FunctionTable& table) {
  table.aggregate("MIN(ANY)", bind_extreme<Lower>);
  table.aggregate("MAX(ANY)", bind_extreme<Higher>);
  table.aggregate("FIRST_VALUE(ANY)", bind_first_or_last<Never>);
  table.aggregate("LAST_VALUE(ANY)", bind_first_or_last<Always>);
  table.aggregate("LISTAGG(STRING, STRING?)", bind_listagg);
  table.aggregate("ARRAY_AGG(ANY)", bind_array_agg);
  table.aggregate("COLLECT(ANY)", bind_collect);
  table.aggregate("PERCENTILE(DOUBLE, DOUBLE)", bind_percentile);
  table.aggregate("SINGLE_VALUE(ANY)", bind_single_value);
  table.aggregate("JSON_OBJECTAGG(STRING, STRING, ANY)", bind_json_objectagg);
  table.aggregate("JSON_ARRAYAGG(STRING, ANY)", bind_json_arrayagg);
}

}  // namespace flow::sql
