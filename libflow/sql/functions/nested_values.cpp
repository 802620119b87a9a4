// Making ROWs, ARRAYs and MAPs, and taking them apart.

#include <fmt/core.h>

#include "libflow/sql/data/map_entries.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;

Built all_arguments(Frame& frame) {
  encode_row(frame.arguments, frame.row, frame.text());
  return &frame.scratch;
}

/// From 0. NULL if there are too few.
ValueView part_at(Text nested, Int index, Storage storage) {
  RowReader parts(nested);
  for (; index > 0 && !parts.at_end(); --index) parts.skip();
  return index < 0 || parts.at_end() ? ValueView() : parts.read_view(storage);
}

Expression make_row(Call& call) {
  Fields fields;
  for (std::size_t index = 0; index < call.size(); ++index)
    fields.push_back({fmt::format("EXPR${}", index), call.type(index)});
  return call.returns(Type::row(std::move(fields)), all_arguments);
}

Expression make_map(Call& call) {
  if (call.size() % 2 != 0) call.refuse("It takes keys and values in turn.");
  const Type key = call.unify(0, 2);
  return call.returns(Type::map(key, call.unify(1, 2)),
                      [](Frame& frame) { return without_repeated_keys(*all_arguments(frame)); });
}

Expression map_item(Call& call) {
  const Type map = call.type(0);
  const std::optional<Type> key = common_type(map.part(0), call.type(1));
  if (!key) call.refuse("The map's keys are of another type.");
  call.convert(0, Type::map(*key, map.part(1)));
  call.convert(1, *key);
  return call.returns(map.part(1), [storage = map.part(1).storage()](Frame& frame, Text entries) {
    encode_view(frame.view(1), frame.text());
    for (RowReader reader(entries); !reader.at_end(); reader.skip()) {
      if (reader.skip() == frame.scratch) return reader.read_view(storage);
    }
    return ValueView();
  });
}

Expression count_parts(Call& call) {
  return call.returns(Type::integer(), [each = call.type(0).fields.size()](Text nested) {
    std::size_t count = 0;
    for (RowReader parts(nested); !parts.at_end(); parts.skip()) ++count;
    return count / each;
  });
}

Expression keys_or_values(Call& call) {
  const std::size_t side = call.name == "MAP_KEYS" ? 0 : 1;
  return call.returns(Type::array(call.type(0).part(side)), [side](Frame& frame, Text map) -> Built {
    std::string& array = frame.text();
    RowReader parts(map);
    for (std::size_t index = 0; !parts.at_end(); ++index) {
      if (const Text part = parts.skip(); index % 2 == side) array += part;
    }
    return &array;
  });
}

Expression map_entries(Call& call) {
  const Type entry = Type::row({{"key", call.type(0).part(0)}, {"value", call.type(0).part(1)}});
  return call.returns(Type::array(entry), [](Frame& frame, Text map) -> Built {
    std::string& array = frame.text();
    for (RowReader parts(map); !parts.at_end();) {
      const Text key = parts.skip();
      encode(Text(key.begin(), parts.skip().end()), array);
    }
    return &array;
  });
}

Expression map_from_arrays(Call& call) {
  return call.returns(Type::map(call.type(0).part(0), call.type(1).part(0)), [](Text all_keys, Text all_values) {
    std::string map;
    RowReader keys(all_keys);
    RowReader values(all_values);
    while (!keys.at_end() && !values.at_end()) map.append(keys.skip()).append(values.skip());
    if (!keys.at_end() || !values.at_end()) fail("the arrays differ in length");
    return without_repeated_keys(map);
  });
}

Expression map_union(Call& call) {
  const Type type = call.unify();
  return call.returns(type, [](Frame& frame) {
    std::string map;
    for (std::size_t index = 0; index < frame.size(); ++index) map += frame.get<Text>(index);
    return without_repeated_keys(map);
  });
}

}  // namespace

Expression field_of(Expression row, Text name) {
  const Type type = row.type();
  if (type.id != TypeId::row)
    throw Error(fmt::format("{} has no field {}: it is {}, not a ROW", to_string(row), name, to_string(type)));
  const auto field = std::ranges::find(type.fields, name, &Field::name);
  if (field == type.fields.end()) {
    std::vector<std::string> names(type.fields.size());
    std::ranges::transform(type.fields, names.begin(), &Field::name);
    throw Error(fmt::format("{} has no field {}{}", to_string(row), name, did_you_mean(name, names)));
  }
  Call call{.name = ".", .arguments = {std::move(row), string_literal(field->name)}, .arguments_read = 1};
  return call.returns(field->type, [index = field - type.fields.begin(), storage = field->type.storage()](Text value) {
    return part_at(value, index, storage);
  });
}

void add_nested_values(FunctionTable& table) {
  table.bind("ROW(ANY, ANY...)", make_row).with_nulls();
  table
      .bind("ARRAY(ANY...)",
            [](Call& call) {
              const Type element = call.unify();
              return call.returns(Type::array(element), all_arguments);
            })
      .with_nulls();
  table.bind("MAP(ANY...)", make_map).with_nulls();

  table.bind("ITEM(ARRAY, INT)", [](Call& call) {
    const Type element = call.type(0).part(0);
    return call.returns(element, [storage = element.storage()](Text array, Int index) {
      return index < 1 ? ValueView() : part_at(array, index - 1, storage);
    });
  });
  table.bind("ITEM(MAP, ANY)", map_item);
  table.bind("ELEMENT(ARRAY)", [](Call& call) {
    const Type element = call.type(0).part(0);
    return call.returns(element, [storage = element.storage()](Text array) {
      if (!array.empty() && RowReader(array).skip() != array) fail("the array has more than one element");
      return part_at(array, 0, storage);
    });
  });
  table.bind("CARDINALITY(ARRAY)", count_parts);
  table.bind("CARDINALITY(MAP)", count_parts);

  table.bind("MAP_KEYS|MAP_VALUES(MAP)", keys_or_values);
  table.bind("MAP_ENTRIES(MAP)", map_entries);
  table.bind("MAP_FROM_ARRAYS(ARRAY, ARRAY)", map_from_arrays);
  table.bind("MAP_UNION(MAP, MAP...)", map_union);
}

}  // namespace flow::sql
