#include "libflow/sql/data/type.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/sql/data/numbers.hpp"

namespace flow::sql {
namespace {

Type with_fraction(TypeId id, int precision) {
  if (precision < 0 || precision > 9) {
    throw Error(fmt::format("a time has 0 to 9 digits after the second, not {}", precision));
  }
  return {id, precision};
}

std::string text_type_name(const Type& type, const char* unlimited, const char* padded) {
  if (type.precision == 0) return unlimited;
  return fmt::format("{}{}({})", type.padded ? "" : "VAR", padded, type.precision);
}

std::string nested_type_name(const Type& type) {
  std::string parts;
  for (const Field& field : type.fields) {
    if (!parts.empty()) parts += ", ";
    if (type.id == TypeId::row) parts += '`' + field.name + "` ";
    parts += to_string(field.type);
  }
  if (type.id == TypeId::row) return "ROW<" + parts + ">";
  return (type.id == TypeId::array ? "ARRAY<" : "MAP<") + parts + ">";
}

Type common_number(const Type& narrow, const Type& wide) {
  if (wide.id != TypeId::decimal) {
    return wide.id == TypeId::real && narrow.id == TypeId::decimal ? Type::double_precision() : wide;
  }
  const Type other = as_decimal(narrow);
  const int whole = std::max(other.precision - other.scale, wide.precision - wide.scale);
  const int scale = std::min(std::max(other.scale, wide.scale), Decimal::max_digits - whole);
  return Type::decimal(whole + scale, scale);
}

std::optional<Type> common_nested(Type left, const Type& right) {
  if (left.fields.size() != right.fields.size()) return std::nullopt;
  for (std::size_t index = 0; index < left.fields.size(); ++index) {
    std::optional<Type> part = common_type(left.part(index), right.part(index));
    if (!part) return std::nullopt;
    left.fields[index].type = std::move(*part);
  }
  return left;
}

}  // namespace

Type Type::boolean() { return {TypeId::boolean}; }
Type Type::integer() { return {TypeId::integer}; }
Type Type::bigint() { return {TypeId::bigint}; }
Type Type::double_precision() { return {TypeId::double_precision}; }
Type Type::string() { return {TypeId::string}; }
Type Type::binary() { return {TypeId::binary}; }
Type Type::date() { return {TypeId::date}; }
Type Type::time(int precision) { return with_fraction(TypeId::time, precision); }
Type Type::timestamp(int precision) { return with_fraction(TypeId::timestamp, precision); }
Type Type::timestamp_ltz(int precision) { return with_fraction(TypeId::timestamp_ltz, precision); }
Type Type::row(Fields fields) { return {.id = TypeId::row, .fields = std::move(fields)}; }
Type Type::array(Type element) { return {.id = TypeId::array, .fields = {{"", std::move(element)}}}; }
Type Type::map(Type key, Type value) {
  return {.id = TypeId::map, .fields = {{"", std::move(key)}, {"", std::move(value)}}};
}

Type Type::decimal(int precision, int scale) {
  if (precision < 1 || precision > Decimal::max_digits || scale < 0 || scale > precision) {
    throw Error(fmt::format("there is no DECIMAL({}, {})\n  Give it 1 to {} digits, and no more after the point.",
                            precision, scale, Decimal::max_digits));
  }
  return {TypeId::decimal, precision, scale};
}

Storage Type::storage() const {
  if (id == TypeId::decimal) return Storage::wide;
  if (id == TypeId::real || id == TypeId::double_precision) return Storage::floating;
  return id == TypeId::string || id == TypeId::binary || is_nested() ? Storage::text : Storage::integer;
}

std::int64_t Type::ticks_per_milli() const {
  if (!is_timestamp() || precision <= 3) return 1;
  return precision <= 6 ? 1'000 : 1'000'000;
}

const Type& Type::part(std::size_t index) const { return fields[index].type; }

std::string to_string(const Type& type) {
  switch (type.id) {
    case TypeId::null: return "NULL";
    case TypeId::boolean: return "BOOLEAN";
    case TypeId::tinyint: return "TINYINT";
    case TypeId::smallint: return "SMALLINT";
    case TypeId::integer: return "INT";
    case TypeId::bigint: return "BIGINT";
    case TypeId::decimal: return fmt::format("DECIMAL({}, {})", type.precision, type.scale);
    case TypeId::real: return "FLOAT";
    case TypeId::double_precision: return "DOUBLE";
    case TypeId::string: return text_type_name(type, "STRING", "CHAR");
    case TypeId::binary: return text_type_name(type, "BYTES", "BINARY");
    case TypeId::date: return "DATE";
    case TypeId::time: return fmt::format("TIME({})", type.precision);
    case TypeId::timestamp: return fmt::format("TIMESTAMP({})", type.precision);
    case TypeId::timestamp_ltz: return fmt::format("TIMESTAMP_LTZ({})", type.precision);
    case TypeId::month_interval: return "INTERVAL YEAR TO MONTH";
    case TypeId::day_interval: return "INTERVAL DAY TO SECOND";
    default: return nested_type_name(type);
  }
}

std::vector<Type> types_of(const Fields& fields) {
  std::vector<Type> types(fields.size());
  std::ranges::transform(fields, types.begin(), &Field::type);
  return types;
}

std::optional<Type> common_type(const Type& left, const Type& right) {
  if (left == right || right.id == TypeId::null) return left;
  if (left.id == TypeId::null) return right;
  if (left.id > right.id) return common_type(right, left);
  if (left.is_number() && right.is_number()) return common_number(left, right);
  if (right.is_timestamp() && (left.is_timestamp() || left.id == TypeId::date)) {
    return Type{right.id, std::max(left.precision, right.precision)};
  }
  if (left.id != right.id) return std::nullopt;
  if (left.is_nested()) return common_nested(left, right);
  return Type{left.id, left.id == TypeId::time ? std::max(left.precision, right.precision) : 0};
}

}  // namespace flow::sql
