#include "libflow/sql/data/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "libflow/formats/values/ascii.hpp"

namespace flow::sql {

Type as_decimal(const Type& exact) {
  switch (exact.id) {
    case TypeId::decimal: return exact;
    case TypeId::tinyint: return Type::decimal(3, 0);
    case TypeId::smallint: return Type::decimal(5, 0);
    case TypeId::bigint: return Type::decimal(19, 0);
    default: return Type::decimal(10, 0);
  }
}

Int highest_of(const Type& type) {
  switch (type.id) {
    case TypeId::tinyint: return std::numeric_limits<std::int8_t>::max();
    case TypeId::smallint: return std::numeric_limits<std::int16_t>::max();
    case TypeId::integer: return std::numeric_limits<std::int32_t>::max();
    default: return std::numeric_limits<Int>::max();
  }
}

Int128 without_digits(Int128 value, int digits) {
  if (digits > Decimal::max_digits) return 0;
  const Int128 unit = Decimal::power_of_ten(digits);
  const Int128 shifted = value + (value < 0 ? -unit : unit) / 2;
  // Dividing 128 bits takes several times as long.
  if (shifted == static_cast<Int>(shifted) && digits <= 18) return static_cast<Int>(shifted) / static_cast<Int>(unit);
  return shifted / unit;
}

std::optional<Int128> DecimalRange::from(Int128 coefficient, int scale) const {
  if (scale > scale_) return checked(without_digits(coefficient, scale - scale_));
  if (scale < scale_ && __builtin_mul_overflow(coefficient, Decimal::power_of_ten(scale_ - scale), &coefficient)) {
    return std::nullopt;
  }
  return checked(coefficient);
}

std::optional<Int128> DecimalRange::from(double value) const {
  if (!(std::abs(value) < 1e38)) return std::nullopt;
  if (std::abs(value) < 1e-39) return 0;
  std::array<char, 80> digits{};
  return parse({digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr});
}

std::optional<Int128> DecimalRange::parse(Text text) const {
  if (const auto exact = Decimal::try_parse(text)) return from(*exact);
  // Of more digits than a `Decimal` has, only the first past the scale matters.
  const std::size_t point = text.find('.');
  if (point == Text::npos || !std::ranges::all_of(text.substr(point + 1), formats::is_digit)) return std::nullopt;
  const std::size_t end = point + 1 + static_cast<std::size_t>(scale_);
  const auto cut = Decimal::try_parse(text.substr(0, end));
  const auto kept = cut ? from(*cut) : std::nullopt;
  if (!kept || end >= text.size() || text[end] < '5') return kept;
  return checked(*kept + (text.starts_with('-') ? -1 : 1));
}

}  // namespace flow::sql
