#include "libflow/sql/bridge/record_values.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/stored_numbers.hpp"
#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {
namespace {

using formats::load;
using formats::store;
using Kind = Schema::Kind;

constexpr int usual_scale = 18;

Type integer_type(const Schema& schema) {
  const std::size_t bytes = schema.bytes * (schema.is_signed ? 1 : 2);
  if (bytes <= 2) return {bytes == 1 ? TypeId::tinyint : TypeId::smallint};
  return bytes == 4 ? Type::integer() : Type::bigint();
}

Type nested_type(const Schema& schema, const Type* given, int depth);

Type type_at(const Schema& schema, const Type* given, int depth) {
  switch (schema.kind) {
    case Kind::null: return {};
    case Kind::boolean: return Type::boolean();
    case Kind::integer: return integer_type(schema);
    case Kind::floating: return {schema.bytes == sizeof(float) ? TypeId::real : TypeId::double_precision};
    case Kind::decimal:
      return given != nullptr && given->is_exact() ? as_decimal(*given)
                                                   : Type::decimal(Decimal::max_digits, usual_scale);
    case Kind::timestamp: return Type::timestamp_ltz();
    case Kind::enumeration:
    case Kind::text: return Type::string();
    case Kind::optional: return type_at(schema.element(), given, depth);
    default: return nested_type(schema, given, depth + 1);
  }
}

Type nested_type(const Schema& schema, const Type* given, int depth) {
  if (depth > 32) throw Error("SQL has no type for a struct that holds itself");
  const auto part = [&](const Schema& of, std::size_t index) {
    return type_at(of, given != nullptr && index < given->fields.size() ? &given->part(index) : nullptr, depth);
  };
  if (schema.kind == Kind::list) return Type::array(part(schema.element(), 0));
  if (schema.kind == Kind::map) return Type::map(Type::string(), part(schema.element().fields[1].type(), 1));
  Fields fields;
  for (const Schema::Field& field : schema.fields) {
    fields.push_back({(schema.kind == Kind::tuple ? "f" : "") + field.name, part(field.type(), fields.size())});
  }
  return Type::row(std::move(fields));
}

/// A struct's fields, or a map entry's key and value.
void encode_fields(const void* object, const Schema& schema, const Type& type, std::string& out) {
  std::string scratch;
  for (std::size_t index = 0; index < schema.fields.size(); ++index) {
    encode_view(value_of(schema.fields[index].in(object), schema.fields[index].type(), type.part(index), scratch), out);
  }
}

Text encode_nested(const void* object, const Schema& schema, const Type& type, std::string& out) {
  out.clear();
  if (schema.is_composite()) {
    encode_fields(object, schema, type, out);
    return out;
  }
  std::string scratch;
  schema.for_each(object, [&](const void* item) {
    if (schema.kind == Kind::map) return encode_fields(item, schema.element(), type, out);
    encode_view(value_of(item, schema.element(), type.part(0), scratch), out);
  });
  return out;
}

void assign_fields(void* object, const Schema& schema, const Type& type, RowReader& parts) {
  for (std::size_t index = 0; index < schema.fields.size(); ++index) {
    assign(schema.fields[index].in(object), schema.fields[index].type(), type.part(index),
           parts.read_view(type.part(index).storage()));
  }
}

void assign_nested(void* object, const Schema& schema, const Type& type, Text value) {
  RowReader parts(value);
  if (schema.is_composite()) return assign_fields(object, schema, type, parts);
  for (schema.clear(object); !parts.at_end();) {
    schema.add(object, [&](void* item) {
      if (schema.kind == Kind::map) return assign_fields(item, schema.element(), type, parts);
      assign(item, schema.element(), type.part(0), parts.read_view(type.part(0).storage()));
    });
  }
}

Int128 exact_coefficient(Decimal number, const Type& type) {
  const std::optional<Int128> coefficient = DecimalRange(type).from(number);
  if (coefficient && (number.scale() <= type.scale || number.normalized().scale() <= type.scale)) return *coefficient;
  throw Error(fmt::format("{} does not fit {}\n  Round it first.", number.to_string(), to_string(type)));
}

}  // namespace

Type type_of(const Schema& schema, const Type* given) { return type_at(schema, given, 0); }

ValueView value_of(const void* object, const Schema& schema, const Type& type, std::string& scratch) {
  switch (schema.kind) {
    case Kind::null: return {};
    case Kind::boolean: return Int{load<bool>(object) ? 1 : 0};
    case Kind::integer: {
      const Int128 number = formats::load_integer(schema, object);
      if (number != static_cast<Int>(number)) throw Error(fmt::format("{} does not fit BIGINT", number));
      return static_cast<Int>(number);
    }
    case Kind::floating: return schema.bytes == sizeof(float) ? load<float>(object) : load<double>(object);
    case Kind::decimal: return exact_coefficient(load<Decimal>(object), type);
    case Kind::timestamp: return load<Timestamp>(object).millis();
    case Kind::enumeration: {
      const Int128 number = formats::load_integer(schema, object);
      const auto named = std::ranges::find(schema.enumerators, number, &Schema::Enumerator::value);
      return named != schema.enumerators.end() ? named->name : Text(scratch = fmt::format("{}", number));
    }
    case Kind::text: return Text(*static_cast<const std::string*>(object));
    case Kind::optional: {
      const void* held = schema.value_if_any(object);
      return held == nullptr ? ValueView() : value_of(held, schema.element(), type, scratch);
    }
    default: return encode_nested(object, schema, type, scratch);
  }
}

void assign(void* object, const Schema& schema, const Type& type, const ValueView& value) {
  if (is_null(value) && !schema.is_nullable())
    throw Error("a value is NULL\n  Make its field a std::optional, or use COALESCE.");
  switch (schema.kind) {
    case Kind::null: return;
    case Kind::boolean: return store(std::get<Int>(value) != 0, object);
    case Kind::integer:
      if (formats::store_integer(std::get<Int>(value), schema, object)) return;
      throw Error(fmt::format("{} is out of its field's range", std::get<Int>(value)));
    case Kind::floating:
      return schema.bytes == sizeof(float) ? store(static_cast<float>(std::get<double>(value)), object)
                                           : store(std::get<double>(value), object);
    case Kind::decimal: {
      const Decimal number = Decimal::from_parts(std::get<Int128>(value), type.scale);
      // The widest type says nothing of how many digits a value came with.
      return store(type.precision == Decimal::max_digits ? number.normalized() : number, object);
    }
    case Kind::timestamp: return store(Timestamp::from_millis(std::get<Int>(value)), object);
    case Kind::enumeration: {
      const auto named = std::ranges::find(schema.enumerators, std::get<Text>(value), &Schema::Enumerator::name);
      if (named != schema.enumerators.end() && formats::store_integer(named->value, schema, object)) return;
      throw Error(fmt::format("{:?} is not a name in its field's enum", std::get<Text>(value)));
    }
    case Kind::text: static_cast<std::string*>(object)->assign(std::get<Text>(value)); return;
    case Kind::optional:
      return is_null(value) ? schema.clear(object) : assign(schema.engage(object), schema.element(), type, value);
    default: return assign_nested(object, schema, type, std::get<Text>(value));
  }
}

}  // namespace flow::sql
