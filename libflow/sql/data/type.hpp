#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace flow::sql {

/// Numbers are in the order in which they widen.
enum class TypeId : std::uint8_t {
  null,  ///< Of the literal NULL, which casts to anything.
  boolean,
  tinyint,
  smallint,
  integer,
  bigint,
  decimal,
  real,  ///< FLOAT.
  double_precision,
  string,
  binary,
  date,
  time,
  timestamp,
  timestamp_ltz,
  month_interval,
  day_interval,
  row,
  array,
  map,
};

/// How a column holds values, and the C++ type that it gives.
enum class Storage : std::uint8_t {
  /// `Int`: BOOLEAN as 0 or 1, integers, DATE in days, TIME and day intervals in milliseconds, month intervals in
  /// months, and timestamps in `Type::ticks_per_milli`. A TIMESTAMP counts as if it were in UTC.
  integer,
  /// `double`.
  floating,
  /// `Int128`: a DECIMAL's coefficient, at its type's scale.
  wide,
  /// `Text`: STRING, BYTES, and ROW, ARRAY and MAP in the form of row_encoding.hpp.
  text,
};

/// A template only so that a type can hold fields before it is complete.
template <class Of>
struct Named {
  std::string name;
  Of type;

  friend bool operator==(const Named&, const Named&) = default;
};

struct Type;
using Field = Named<Type>;
using Fields = std::vector<Field>;

/// A SQL type. Any value may be NULL.
struct Type {
  TypeId id = TypeId::null;
  /// A DECIMAL's digits, those of a time's fraction, or the most characters of text, where 0 sets no limit.
  std::int32_t precision = 0;
  std::int32_t scale = 0;
  /// CHAR and BINARY, which a cast pads to their length.
  bool padded = false;
  /// A ROW's fields, an ARRAY's element, or a MAP's key and value.
  Fields fields = {};

  static Type boolean();
  static Type integer();
  static Type bigint();
  static Type double_precision();
  static Type string();
  static Type binary();
  static Type date();
  // These throw an `Error` for a precision or a scale that is out of range.
  static Type decimal(int precision, int scale);
  static Type time(int precision = 0);
  static Type timestamp(int precision = 3);
  static Type timestamp_ltz(int precision = 3);
  static Type row(Fields fields);
  static Type array(Type element);
  static Type map(Type key, Type value);

  Storage storage() const;
  bool is_integer() const { return id >= TypeId::tinyint && id <= TypeId::bigint; }
  bool is_exact() const { return id >= TypeId::tinyint && id <= TypeId::decimal; }
  bool is_number() const { return id >= TypeId::tinyint && id <= TypeId::double_precision; }
  bool is_timestamp() const { return id == TypeId::timestamp || id == TypeId::timestamp_ltz; }
  bool is_interval() const { return id == TypeId::month_interval || id == TypeId::day_interval; }
  bool is_nested() const { return id >= TypeId::row; }
  /// A timestamp counts milliseconds up to precision 3, microseconds up to 6, and nanoseconds above.
  std::int64_t ticks_per_milli() const;
  /// The type of `fields[index]`.
  const Type& part(std::size_t index) const;

  friend bool operator==(const Type&, const Type&) = default;
};

/// As SQL spells it: `DECIMAL(8, 2)`.
std::string to_string(const Type& type);
std::vector<Type> types_of(const Fields& fields);

/// What both cast to where either may stand, as in CASE and UNION. Empty if there is no such type.
std::optional<Type> common_type(const Type& left, const Type& right);

}  // namespace flow::sql
