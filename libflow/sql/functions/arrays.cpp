// Equal values have equal bytes, so most of these work on the elements as they are encoded.

#include <algorithm>
#include <map>
#include <set>

#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;
using Elements = std::vector<Text>;

Elements elements_of(Text array) {
  Elements elements;
  for (RowReader reader(array); !reader.at_end();) elements.push_back(reader.skip());
  return elements;
}

Built array_of(Frame& frame, const Elements& elements) {
  std::string array;
  for (const Text element : elements) array += element;
  return &(frame.scratch = std::move(array));
}

Built without_repeats(Frame& frame, Elements elements) {
  std::set<Text> seen;
  std::erase_if(elements, [&](Text element) { return !seen.insert(element).second; });
  return array_of(frame, elements);
}

/// For a function of an array and an element, which may be NULL. `compute` gets both encoded. It gives an array of
/// their common type, unless there is a `result`.
Expression with_element(Call& call, std::optional<Type> result, ValueView (*compute)(Frame&, Text, Text)) {
  const std::optional<Type> element = common_type(call.type(0).part(0), call.type(1));
  if (!element) call.refuse("The array's elements are of another type.");
  call.convert(0, Type::array(*element));
  call.convert(1, *element);
  call.evaluation = Evaluation::with_nulls;
  return call.returns(result.value_or(Type::array(*element)),
                      [compute, encoded = std::string()](Frame& frame, Text array) mutable {
                        if (frame.is_null(0)) return Value();
                        encoded.clear();
                        encode_view(frame.view(1), encoded);
                        return copy_of(compute(frame, array, encoded));
                      });
}

/// From 1, or 0 if it is not there.
Int position_in(Text array, Text element) {
  RowReader reader(array);
  for (Int position = 1; !reader.at_end(); ++position) {
    if (reader.skip() == element) return position;
  }
  return 0;
}

Expression with_arrays(Call& call, Built (*compute)(Frame&)) {
  const Type type = call.unify();
  return call.returns(type, compute);
}

Built concatenate(Frame& frame) {
  std::string& all = frame.text();
  for (std::size_t index = 0; index < frame.size(); ++index) all += frame.get<Text>(index);
  check_text_size(all.size());
  return &all;
}

/// The distinct elements of the first array that the second has, or those that it has not.
template <bool wanted>
Built shared(Frame& frame) {
  const Elements second = elements_of(frame.get<Text>(1));
  const std::set<Text> others(second.begin(), second.end());
  Elements elements = elements_of(frame.get<Text>(0));
  std::erase_if(elements, [&](Text element) { return others.contains(element) != wanted; });
  return without_repeats(frame, std::move(elements));
}

Built slice(Frame& frame, Text array, Int from) {
  const Elements elements = elements_of(array);
  const auto size = static_cast<Int>(elements.size());
  const auto place = [=](Int position) { return position < 0 ? size + position + 1 : std::max<Int>(position, 1); };
  const Int first = std::max<Int>(place(from), 1);
  const Int last = std::min(place(frame.get_or<Int>(2, -1)), size);
  return array_of(frame, first > last ? Elements() : Elements(elements.begin() + first - 1, elements.begin() + last));
}

Elements sorted(Text array, const Type& element, SortOrder order) {
  std::multimap<std::string, Text> by_key;
  for (const Text each : elements_of(array)) {
    std::string key;
    encode_sort_key(RowReader(each).read_view(element.storage()), element, order, key);
    by_key.emplace(std::move(key), each);
  }
  Elements elements;
  for (const auto& entry : by_key) elements.push_back(entry.second);
  return elements;
}

Expression sort(Call& call) {
  return call.returns(call.type(0), [element = call.type(0).part(0)](Frame& frame, Text array) {
    const Int ascending = frame.get_or<Int>(1, 1);
    return array_of(frame, sorted(array, element, {ascending == 0, frame.get_or<Int>(2, ascending) != 0}));
  });
}

Expression extreme(Call& call) {
  const Type element = call.type(0).part(0);
  return call.returns(element, [element, highest = call.name == "ARRAY_MAX"](Text array) {
    if (array.empty()) return ValueView();
    return RowReader(sorted(array, element, {highest, false}).front()).read_view(element.storage());
  });
}

Expression join(Call& call) {
  call.convert(0, Type::array(Type::string()));
  return call.returns(Type::string(), [](Frame& frame, Text array, Text separator) -> Built {
    std::string& joined = frame.text();
    bool any = false;
    for (RowReader reader(array); !reader.at_end();) {
      const std::optional<Text> element = reader.read<Text>();
      if (!element && frame.size() < 3) continue;
      joined.append(std::exchange(any, true) ? separator : Text()).append(element ? *element : frame.get<Text>(2));
      check_text_size(joined.size());
    }
    return &joined;
  });
}

void add_element_functions(FunctionTable& table) {
  table.bind("ARRAY_CONTAINS(ARRAY, ANY)", [](Call& call) {
    return with_element(call, Type::boolean(), [](Frame&, Text array, Text element) -> ValueView {
      return Int{position_in(array, element) > 0 ? 1 : 0};
    });
  });
  table.bind("ARRAY_POSITION(ARRAY, ANY)", [](Call& call) {
    return with_element(call, Type::integer(), [](Frame& frame, Text array, Text element) {
      return frame.is_null(1) ? ValueView() : position_in(array, element);
    });
  });
  table.bind("ARRAY_APPEND(ARRAY, ANY)", [](Call& call) {
    return with_element(call, {}, [](Frame& frame, Text array, Text element) -> ValueView {
      return *array_of(frame, {array, element});
    });
  });
  table.bind("ARRAY_PREPEND(ARRAY, ANY)", [](Call& call) {
    return with_element(call, {}, [](Frame& frame, Text array, Text element) -> ValueView {
      return *array_of(frame, {element, array});
    });
  });
  table.bind("ARRAY_REMOVE(ARRAY, ANY)", [](Call& call) {
    return with_element(call, {}, [](Frame& frame, Text array, Text element) -> ValueView {
      Elements elements = elements_of(array);
      std::erase(elements, element);
      return *array_of(frame, elements);
    });
  });
}

}  // namespace

void add_array_functions(FunctionTable& table) {
  add_element_functions(table);
  table.bind("ARRAY_CONCAT(ARRAY, ARRAY...)", [](Call& call) { return with_arrays(call, concatenate); });
  table.bind("ARRAY_EXCEPT(ARRAY, ARRAY)", [](Call& call) { return with_arrays(call, shared<false>); });
  table.bind("ARRAY_INTERSECT(ARRAY, ARRAY)", [](Call& call) { return with_arrays(call, shared<true>); });
  const auto distinct = [](Call& call) {
    return with_arrays(call, [](Frame& frame) { return without_repeats(frame, elements_of(*concatenate(frame))); });
  };
  table.bind("ARRAY_UNION(ARRAY, ARRAY)", distinct);
  table.bind("ARRAY_DISTINCT(ARRAY)", distinct);
  table.bind("ARRAY_REVERSE(ARRAY)", [](Call& call) {
    return with_arrays(call, [](Frame& frame) {
      const Elements elements = elements_of(frame.get<Text>(0));
      return array_of(frame, {elements.rbegin(), elements.rend()});
    });
  });
  table.bind("ARRAY_SLICE(ARRAY, INT, INT?)", [](Call& call) { return call.returns(call.type(0), slice); });
  table.bind("ARRAY_SORT(ARRAY, BOOLEAN?, BOOLEAN?)", sort);
  table.bind("ARRAY_MIN|ARRAY_MAX(ARRAY)", extreme);
  table.bind("ARRAY_JOIN(ARRAY, STRING, STRING?)", join);
}

}  // namespace flow::sql
