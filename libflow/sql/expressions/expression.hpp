#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "libflow/sql/data/value.hpp"

namespace flow::sql {

struct Function;
class UserFunctions;

/// A scalar expression whose names are resolved and whose type is known. It never changes, and is cheap to copy.
/// Whatever builds one throws an `Error`, without a position, if the types do not fit.
class Expression {
 public:
  enum class Kind : std::uint8_t { column, literal, call };

  /// Limits, which count a part that is used twice as two.
  static constexpr std::size_t max_depth = 2'000;
  static constexpr std::size_t max_parts = 1'000'000;

  /// `name` is only for messages.
  static Expression column(std::uint32_t index, Type type, std::string name);
  static Expression literal(Value value, Type type);
  /// `arguments` have the types that the function takes.
  static Expression of(std::shared_ptr<const Function> function, std::vector<Expression> arguments, Type type);

  Kind kind() const;
  const Type& type() const;
  /// Of a column.
  std::uint32_t index() const;
  /// Of a literal.
  const Value& value() const;
  /// A column's name, or a function's as `call` takes it, in capitals. Casts, implicit ones too, are `CAST`.
  const std::string& name() const;
  const Function& function() const;
  const std::vector<Expression>& arguments() const;

  bool is_call(Text name) const { return kind() == Kind::call && this->name() == name; }
  /// Whether it reads no column and is the same each time.
  bool is_constant() const;
  /// False if it draws random numbers or reads the clock.
  bool is_deterministic() const;
  /// The same call of other arguments, of the same types.
  Expression with_arguments(std::vector<Expression> arguments) const;

  std::size_t hash() const;
  /// By structure, whatever the columns are named.
  friend bool operator==(const Expression& left, const Expression& right);

 private:
  struct Node;
  explicit Expression(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

/// As SQL.
std::string to_string(const Expression& expression);

/// `12` is an INT or a BIGINT, `1.50` a DECIMAL(3, 2) and `1e3` a DOUBLE.
Expression number_literal(Text digits);
Expression string_literal(std::string text);
Expression boolean_literal(bool value);
Expression null_literal();
/// `DATE '...'`, `TIME '...'` or `TIMESTAMP '...'`, whose precision is that of the text.
Expression time_literal(TypeId type, Text text);
/// `INTERVAL '1 02:03' DAY TO MINUTE`. The units are in capitals, and `last_unit` may be empty.
Expression interval_literal(Text text, Text first_unit, Text last_unit = {});

/// Calls a function by its name, in any letter case, and casts the arguments as it needs them. A keyword among the
/// arguments is a string literal in capitals. Operators and special syntax go by these names:
///
///     + - * / % || = <> < <= > >= NOT, with `-` and `+` also of one argument; AND and OR of two or more
///     IS NULL, IS TRUE, IS FALSE, IS DISTINCT FROM    each also with NOT after IS
///     IN(x, a, b, ...), LIKE(s, pattern[, escape]), SIMILAR TO(s, pattern[, escape])    NOT goes around them
///     CASE(when, then, when, then, ..., else), ARRAY(a, ...), MAP(k, v, ...), ROW(a, ...), ITEM(array or map, index)
///     EXTRACT('YEAR', t), FLOOR(t, 'HOUR'), CEIL(t, 'HOUR'), TIMESTAMPADD('DAY', n, t), TIMESTAMPDIFF('DAY', a, b)
///     TRIM('BOTH', characters, s), POSITION(part, s[, from]), SUBSTRING(s, from[, n]), OVERLAY(s, new, from[, n])
///     CURRENT_TIMESTAMP(), CURRENT_DATE(), LOCALTIMESTAMP(), PROCTIME(), ...
///     JSON_VALUE(json, path[, NULL cast to the RETURNING type, on empty, its default, on error, its default]),
///         where a behavior is 'NULL', 'ERROR' or 'DEFAULT', and a default that is not given is NULL
///     JSON_QUERY(json, path[, 'WITHOUT' | 'CONDITIONAL' | 'UNCONDITIONAL', on empty, on error]),
///         where a behavior is 'NULL', 'ERROR', 'EMPTY ARRAY' or 'EMPTY OBJECT'
///     JSON_EXISTS(json, path[, 'TRUE' | 'FALSE' | 'UNKNOWN' | 'ERROR']), IS JSON(s, 'VALUE' | 'OBJECT' | ...)
///     JSON_OBJECT('NULL' | 'ABSENT', key, value, ...), JSON_ARRAY('NULL' | 'ABSENT', value, ...)
Expression call(Text name, std::vector<Expression> arguments, const UserFunctions* own = nullptr);
/// The names of all scalar functions, for SHOW FUNCTIONS.
std::vector<std::string> function_names();

/// Gives `value` itself if it has that type already.
Expression cast(Expression value, const Type& type);
/// Gives NULL where `cast` fails.
Expression try_cast(Expression value, const Type& type);
/// Whether INSERT may cast without being told to.
bool is_assignable(const Type& from, const Type& to);
/// `row.name`.
Expression field_of(Expression row, Text name);

}  // namespace flow::sql
