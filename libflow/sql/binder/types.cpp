#include "libflow/sql/binder/types.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <set>

#include <fmt/core.h>

#include "libflow/sql/data/spelling.hpp"

namespace flow::sql {
namespace {

struct Spelling {
  std::string_view name;
  TypeId id;
  std::size_t most_parameters = 0;
  std::size_t parts = 0;
};

constexpr std::array<Spelling, 24> spellings = {{
    {"BOOLEAN", TypeId::boolean},     {"TINYINT", TypeId::tinyint},         {"SMALLINT", TypeId::smallint},
    {"INT", TypeId::integer},         {"INTEGER", TypeId::integer},         {"BIGINT", TypeId::bigint},
    {"DECIMAL", TypeId::decimal, 2},  {"DEC", TypeId::decimal, 2},          {"NUMERIC", TypeId::decimal, 2},
    {"FLOAT", TypeId::real},          {"DOUBLE", TypeId::double_precision}, {"STRING", TypeId::string},
    {"VARCHAR", TypeId::string, 1},   {"CHAR", TypeId::string, 1},          {"BYTES", TypeId::binary},
    {"VARBINARY", TypeId::binary, 1}, {"BINARY", TypeId::binary, 1},        {"DATE", TypeId::date},
    {"TIME", TypeId::time, 1},        {"TIMESTAMP", TypeId::timestamp, 1},  {"TIMESTAMP_LTZ", TypeId::timestamp_ltz, 1},
    {"ARRAY", TypeId::array, 0, 1},   {"MAP", TypeId::map, 0, 2},           {"MULTISET", TypeId::map, 0, 1},
}};

const Spelling& spelling_of(const syntax::TypeName& type) {
  const auto* found = std::ranges::find(spellings, type.name, &Spelling::name);
  if (found == spellings.end()) {
    if (type.name == "RAW" || type.name == "VARIANT" || type.name == "INTERVAL") {
      refuse_at(type.place, "the type " + type.name);
    }
    std::vector<std::string> known = {"ROW"};
    for (const Spelling& spelling : spellings) known.emplace_back(spelling.name);
    throw Error(fmt::format("there is no type {}{}", type.name, did_you_mean(type.name, known)));
  }
  if (type.parameters.size() > found->most_parameters) throw Error("too many numbers follow " + type.name);
  if (type.parts.size() != found->parts) {
    throw Error(fmt::format("{} takes {} types in <>, not {}", type.name, found->parts, type.parts.size()));
  }
  return *found;
}

Type bind_row(const syntax::TypeName& row) {
  Fields fields;
  std::set<std::string_view> names;
  for (const std::string& name : row.field_names) {
    if (!names.insert(name).second) throw Error(fmt::format("this ROW has two fields named \"{}\"", name));
    fields.push_back({name, bind_type(row.parts[fields.size()])});
  }
  return Type::row(std::move(fields));
}

Type bind_text(const syntax::TypeName& text, TypeId id) {
  const bool padded = text.name == "CHAR" || text.name == "BINARY";
  const int usual_length = padded ? 1 : INT_MAX;
  const int length = text.parameters.empty() ? usual_length : text.parameters.front();
  if (length == 0) throw Error("a length must be 1 or more");
  return {id, length == INT_MAX ? 0 : length, 0, padded && length != INT_MAX};
}

Type bind_unplaced(const syntax::TypeName& type) {
  if (type.name == "ROW") return bind_row(type);
  const auto parameter = [&](std::size_t index, int usual) {
    return index < type.parameters.size() ? type.parameters[index] : usual;
  };
  switch (const TypeId id = spelling_of(type).id) {
    case TypeId::decimal: return Type::decimal(parameter(0, 10), parameter(1, 0));
    case TypeId::string:
    case TypeId::binary: return bind_text(type, id);
    case TypeId::time: return Type::time(parameter(0, 0));
    case TypeId::timestamp: return Type::timestamp(parameter(0, 6));
    case TypeId::timestamp_ltz: return Type::timestamp_ltz(parameter(0, 6));
    case TypeId::array: return Type::array(bind_type(type.parts[0]));
    // A MULTISET maps each value to its count.
    case TypeId::map:
      return Type::map(bind_type(type.parts[0]), type.parts.size() == 2 ? bind_type(type.parts[1]) : Type::integer());
    default: return {id};
  }
}

}  // namespace

Type bind_type(const syntax::TypeName& name) {
  return at_place(name.place, [&] { return bind_unplaced(name); });
}

}  // namespace flow::sql
