// The aggregates that keep some or all of their values.

#include <cmath>

#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/kept_extremes.hpp"
#include "libflow/sql/functions/kept_values.hpp"

namespace flow::sql {
namespace {

using kept::Best;
using kept::Counts;
using kept::List;
using kept::Sorted;

/// NaN is above all, whenever it comes.
struct Lower {
  bool operator()(auto left, auto right) const { return left < right; }
  bool operator()(double left, double right) const { return left < right || (std::isnan(right) && !std::isnan(left)); }
};
struct Higher {
  bool operator()(auto one, auto other) const { return Lower()(other, one); }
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

template <class Better>
void bind_extreme(AggregateBinding& binding) {
  const Type& type = binding.call.type(0);
  if (binding.retraction == Retraction::none && !type.is_nested()) return use_best<Better>(binding);
  if (binding.retraction == Retraction::oldest_first && type.storage() != Storage::text) {
    return with_storage(type.storage(), [&]<class T>(T) {
      if constexpr (!std::same_as<T, Text>) binding.use(type, kept::Contenders<T, Better>());
    });
  }
  if (type.storage() == Storage::integer) return binding.use(type, kept::Heap<Better>());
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
  if (std::isnan(share) || share < 0 || share > 1) binding.call.refuse("The percentage must be from 0 to 1.");
  binding.use(Type::double_precision(), kept::Percentile{share});
}

template <class Better>
void bind_first_or_last(AggregateBinding& binding) {
  binding.order_blind = false;
  if (binding.retraction == Retraction::none) return use_best<Better>(binding);
  const Type& type = binding.call.type(0);
  binding.use(type, kept::Arrivals{type.storage(), std::same_as<Better, Always>});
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
  const auto finish = [=](Text all, std::string& joined) {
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
  binding.use(type, List{[storage = type.storage()](Text all, std::string&) {
                if (all.empty()) return ValueView();
                if (RowReader(all).skip() != all)
                  fail("a subquery that stands for one value has given more than one row");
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
  const auto finish = [](Text all, std::string& json) -> ValueView {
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
