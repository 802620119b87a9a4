#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/time_reader.hpp"
#include "libflow/sql/expressions/expression.hpp"
#include "libflow/sql/functions/time_unit.hpp"

namespace flow::sql {
namespace {

/// The fields that an interval's text may have, each with what stands before it.
struct IntervalField {
  Text unit;
  char separator;
  Int limit;
};
constexpr std::array<IntervalField, 6> interval_fields = {
    {{"YEAR", 0, 0}, {"MONTH", '-', 12}, {"DAY", 0, 0}, {"HOUR", ' ', 24}, {"MINUTE", ':', 60}, {"SECOND", ':', 60}}};

std::optional<Int> take_digits(Text& text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = {end, text.end()};
  return error == std::errc() ? std::optional<Int>(number) : std::nullopt;
}

bool take(Text& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<Int> interval_size(Text text, const TimeUnit& first, const TimeUnit& last) {
  std::optional<Int> size = take_digits(text);
  if (!size || __builtin_mul_overflow(*size, first.size, &*size)) return std::nullopt;
  if (first.name != last.name) {
    const auto* field = std::ranges::find(interval_fields, first.name, &IntervalField::unit);
    const auto* const end = std::ranges::find(interval_fields, last.name, &IntervalField::unit);
    if (field >= end || end == interval_fields.end()) return std::nullopt;
    while (field++ != end) {
      const std::optional<Int> part = take(text, field->separator) ? take_digits(text) : std::nullopt;
      if (!part || *part >= field->limit) return std::nullopt;
      *size += *part * time_unit(field->unit).size;
    }
  }
  if (last.name == "SECOND" && take(text, '.')) {
    for (Int weight = 100; !text.empty() && formats::is_digit(text.front()); weight /= 10, text.remove_prefix(1)) {
      *size += weight * (text.front() - '0');
    }
  }
  return text.empty() ? size : std::nullopt;
}

}  // namespace

Expression number_literal(Text digits) {
  if (digits.find_first_of("eE") != Text::npos) {
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end()) throw Error(formats::excerpt(digits) + " does not fit a DOUBLE");
    return Expression::literal(value, Type::double_precision());
  }
  const Decimal value = Decimal::parse(digits);
  const Int128 coefficient = value.coefficient();
  if (const auto whole = static_cast<Int>(coefficient); !digits.contains('.') && whole == coefficient) {
    return Expression::literal(whole, is_within(whole, highest_of(Type::integer())) ? Type::integer() : Type::bigint());
  }
  int precision = std::min(value.scale() + 1, Decimal::max_digits);
  while (!DecimalRange(Type::decimal(precision, 0)).checked(coefficient)) ++precision;
  return Expression::literal(coefficient, Type::decimal(precision, value.scale()));
}

Expression string_literal(std::string text) { return Expression::literal(std::move(text), Type::string()); }
Expression boolean_literal(bool value) { return Expression::literal(Int{value ? 1 : 0}, Type::boolean()); }
Expression null_literal() { return Expression::literal({}, {}); }

Expression time_literal(TypeId type, Text text) {
  const Type full{type,
                  type == TypeId::date ? 0 : static_cast<int>(std::min<std::size_t>(fraction_in(text).size(), 9))};
  if (const std::optional<Int> value = TimeReader(full, {}).read(text)) return Expression::literal(*value, full);
  const Text example =
      Text("2024-01-31 13:45:00").substr(type == TypeId::time ? 11 : 0, type == TypeId::date ? 10 : 19);
  throw Error(fmt::format("{} is not a {}\n  Write it like '{}'.", formats::excerpt(text), to_string(full), example));
}

Expression interval_literal(Text text, Text first_unit, Text last_unit) {
  const TimeUnit& first = time_unit(first_unit);
  const TimeUnit& last = last_unit.empty() ? first : time_unit(last_unit);
  Text rest = formats::trimmed(text);
  const bool negative = take(rest, '-');
  if (!negative) take(rest, '+');
  const std::optional<Int> size = first.size > 0 ? interval_size(rest, first, last) : std::nullopt;
  if (!size) {
    throw Error(fmt::format("{} is not an interval of {}{}{}\n  Write it like '90' MINUTE or '1 12:30' DAY TO MINUTE.",
                            formats::excerpt(text), first_unit, last_unit.empty() ? "" : " TO ", last_unit));
  }
  return Expression::literal(negative ? -*size : *size, first.interval_type());
}

}  // namespace flow::sql
