#include "libflow/types/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <ostream>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/compile.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

/// Holds any intermediate result. The largest is a dividend of 38 digits that is shifted by 76.
using Wide = boost::multiprecision::int512_t;

constexpr auto powers_of_ten = [] {
  std::array<Int128, Decimal::max_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

Wide shifted(Int128 coefficient, int digits) {
  return Wide(coefficient) * pow(Wide(10), static_cast<unsigned>(digits));
}

Wide wide_at_scale(Decimal value, int scale) { return shifted(value.coefficient(), scale - value.scale()); }

std::optional<Int128> at_scale(Decimal value, int scale) {
  Int128 coefficient = 0;
  if (__builtin_mul_overflow(value.coefficient(), powers_of_ten[scale - value.scale()], &coefficient)) return {};
  return coefficient;
}

bool is_too_long(const Wide& coefficient) { return abs(coefficient) >= Wide(powers_of_ten.back()); }

/// Gives up trailing zeros, but no other digit, to make the value fit.
std::optional<Decimal> narrowed(Wide coefficient, int scale) {
  while (scale > Decimal::max_digits || is_too_long(coefficient)) {
    if (scale == 0 || coefficient % 10 != 0) return std::nullopt;
    coefficient /= 10;
    --scale;
  }
  return Decimal::from_parts(static_cast<Int128>(coefficient), scale);
}

[[noreturn]] void overflow(Decimal left, char operation, Decimal right) {
  throw Error(fmt::format("{} {} {} needs more than the {} digits of a Decimal\n  Round first, with rounded(scale).",
                          left.to_string(), operation, right.to_string(), Decimal::max_digits));
}

[[noreturn]] void too_long(Decimal left, char operation, Decimal right, int scale) {
  throw Error(fmt::format("{} {} {} at scale {} needs more than the {} digits of a Decimal", left.to_string(),
                          operation, right.to_string(), scale, Decimal::max_digits));
}

void check_scale(int scale) {
  if (scale < 0 || scale > Decimal::max_digits) {
    throw Error(fmt::format("a Decimal has 0 to {} digits after the point, not {}", Decimal::max_digits, scale));
  }
}

/// A half rounds away from zero.
template <class Integer>
Integer rounded_quotient(const Integer& numerator, const Integer& denominator) {
  const Integer half = denominator / 2;
  return ((numerator < 0) == (denominator < 0) ? numerator + half : numerator - half) / denominator;
}

/// Takes off a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Reads `e-5` and the like, which must be all of `text`.
std::optional<int> parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  std::uint16_t exponent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return negative ? -exponent : exponent;
}

struct Digits {
  Int128 coefficient = 0;
  std::int64_t scale = 0;
};

/// Takes digits with at most one point off `text`. Zeros that find no room go into the scale.
std::optional<Digits> take_digits(std::string_view& text) {
  Digits digits;
  bool after_point = false;
  bool any = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    const int digit = text.front() - '0';
    if (text.front() == '.' && !after_point) {
      after_point = true;
      continue;
    }
    if (digit < 0 || digit > 9) break;
    any = true;
    if (after_point) ++digits.scale;
    if (digits.coefficient < powers_of_ten[Decimal::max_digits - 1]) {
      digits.coefficient = digits.coefficient * 10 + digit;
    } else if (digit == 0) {
      --digits.scale;
    } else {
      return std::nullopt;
    }
  }
  return any ? std::optional(digits) : std::nullopt;
}

/// Brings the scale into its range without changing the value, if that can be done.
bool settle_scale(Digits& digits) {
  for (; digits.scale > Decimal::max_digits && digits.coefficient % 10 == 0; --digits.scale) digits.coefficient /= 10;
  for (; digits.scale < 0; ++digits.scale) {
    if (__builtin_mul_overflow(digits.coefficient, 10, &digits.coefficient)) return false;
  }
  return digits.scale <= Decimal::max_digits;
}

}  // namespace

std::optional<Decimal> Decimal::try_parse(std::string_view text) {
  const bool negative = take_sign(text);
  auto digits = take_digits(text);
  const auto exponent = parse_exponent(text);
  if (!digits || !exponent) return std::nullopt;
  digits->scale -= *exponent;
  if (!settle_scale(*digits) || !fits(digits->coefficient)) return std::nullopt;
  return Decimal(negative ? -digits->coefficient : digits->coefficient, static_cast<int>(digits->scale));
}

Decimal Decimal::parse(std::string_view text) {
  if (const auto value = try_parse(text)) return *value;
  throw Error(fmt::format("{:?} is not a decimal number of up to {} digits", text.substr(0, 80), max_digits));
}

Decimal Decimal::from_parts(Int128 coefficient, int scale) {
  Digits digits{coefficient, scale};
  if (settle_scale(digits) && fits(digits.coefficient)) return {digits.coefficient, static_cast<int>(digits.scale)};
  throw Error(fmt::format("{} at scale {} needs more than the {} digits of a Decimal", coefficient, scale, max_digits));
}

Decimal Decimal::normalized() const {
  Decimal value = *this;
  for (; value.scale_ > 0 && value.coefficient_ % 10 == 0; --value.scale_) value.coefficient_ /= 10;
  return value;
}

Decimal Decimal::divided_by(Decimal divisor, int scale) const {
  if (divisor.coefficient_ == 0) throw Error(fmt::format("cannot divide {} by zero", to_string()));
  check_scale(scale);
  const int shift = scale + divisor.scale_ - scale_;
  // With so few digits nothing overflows, and 512 bits would take twenty times as long.
  if (constexpr int few = 18; is_small() && divisor.is_small() && std::abs(shift) <= few) {
    return {rounded_quotient(coefficient_ * powers_of_ten[std::max(shift, 0)],
                             divisor.coefficient_ * powers_of_ten[std::max(-shift, 0)]),
            scale};
  }
  const Wide quotient =
      rounded_quotient(shifted(coefficient_, scale + divisor.scale_), shifted(divisor.coefficient_, scale_));
  if (is_too_long(quotient)) too_long(*this, '/', divisor, scale);
  return {static_cast<Int128>(quotient), scale};
}

Decimal Decimal::multiplied_by(Decimal factor, int scale) const {
  check_scale(scale);
  const Wide product = rounded_quotient<Wide>(shifted(coefficient_, scale) * Wide(factor.coefficient_),
                                              shifted(1, scale_ + factor.scale_));
  if (is_too_long(product)) too_long(*this, '*', factor, scale);
  return {static_cast<Int128>(product), scale};
}

Int128 Decimal::power_of_ten(int exponent) { return powers_of_ten[exponent]; }

Decimal Decimal::add_rescaled(Decimal left, Decimal right) {
  const int scale = std::max(left.scale_, right.scale_);
  const auto first = at_scale(left, scale);
  const auto second = at_scale(right, scale);
  Int128 sum = 0;
  if (first && second && !__builtin_add_overflow(*first, *second, &sum) && fits(sum)) return {sum, scale};
  if (const auto exact = narrowed(wide_at_scale(left, scale) + wide_at_scale(right, scale), scale)) return *exact;
  overflow(left, '+', right);
}

Decimal Decimal::multiply_wide(Decimal left, Decimal right) {
  const Wide product = Wide(left.coefficient_) * Wide(right.coefficient_);
  if (const auto exact = narrowed(product, left.scale_ + right.scale_)) return *exact;
  overflow(left, '*', right);
}

std::strong_ordering Decimal::compare_rescaled(Decimal left, Decimal right) {
  const int scale = std::max(left.scale_, right.scale_);
  const auto first = at_scale(left, scale);
  const auto second = at_scale(right, scale);
  // Only one side is shifted, and if it overflows then it is the further from zero.
  if (!first) return left.coefficient_ <=> 0;
  if (!second) return 0 <=> right.coefficient_;
  return *first <=> *second;
}

double Decimal::to_double() const {
  // Where both operands are exact doubles, the division rounds correctly.
  constexpr Int128 exact_bound = Int128{1} << 53;
  if (-exact_bound < coefficient_ && coefficient_ < exact_bound && scale_ <= 22) {
    return static_cast<double>(coefficient_) / static_cast<double>(powers_of_ten[scale_]);
  }
  const std::string text = to_string();
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

void Decimal::append_to(std::string& out) const {
  std::array<char, max_digits> buffer{};
  const Int128 magnitude = coefficient_ < 0 ? -coefficient_ : coefficient_;
  const char* end = is_small() ? std::to_chars(buffer.begin(), buffer.end(), static_cast<std::uint64_t>(magnitude)).ptr
                               : fmt::format_to(buffer.data(), FMT_COMPILE("{}"), magnitude);
  const std::string_view digits(buffer.data(), end);
  const auto scale = static_cast<std::size_t>(scale_);

  if (coefficient_ < 0) out += '-';
  if (digits.size() <= scale) {
    out.append("0.").append(scale - digits.size(), '0').append(digits);
    return;
  }
  out += digits.substr(0, digits.size() - scale);
  if (scale > 0) (out += '.') += digits.substr(digits.size() - scale);
}

std::string Decimal::to_string() const {
  std::string text;
  append_to(text);
  return text;
}

std::ostream& operator<<(std::ostream& out, Decimal value) { return out << value.to_string(); }

}  // namespace flow
