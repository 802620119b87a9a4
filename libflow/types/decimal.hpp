#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace flow {

__extension__ using Int128 = __int128;

/// An exact decimal number of up to 38 digits: `coefficient() / 10^scale()`.
///
/// A value keeps its scale, so 1.50 prints as `1.50`, but compares by value, so it equals 1.5. Sums and products are
/// exact, and throw an `Error` if they need more digits. Only the methods that take a scale round.
class Decimal {
 public:
  static constexpr int max_digits = 38;

  constexpr Decimal() = default;

  template <std::integral Integer>
    requires(sizeof(Integer) <= sizeof(std::int64_t) && !std::same_as<Integer, bool>)
  constexpr Decimal(Integer whole) : coefficient_(whole) {}

  /// Reads `12`, `-0.50` or `1.5e3`. Throws an `Error` for other text, and for a number that does not fit.
  static Decimal parse(std::string_view text);
  static std::optional<Decimal> try_parse(std::string_view text);
  /// `coefficient / 10^scale`. Throws an `Error` if that does not fit.
  static Decimal from_parts(Int128 coefficient, int scale);

  /// For an exponent from 0 to `max_digits`.
  static Int128 power_of_ten(int exponent);

  constexpr Int128 coefficient() const { return coefficient_; }
  /// The digits after the point, from 0 to `max_digits`.
  constexpr int scale() const { return scale_; }

  /// The same value without trailing zeros after the point. Equal values have equal parts in this form.
  Decimal normalized() const;
  /// Has exactly `scale` digits after the point; a half rounds away from zero.
  Decimal rounded(int scale) const { return divided_by(1, scale); }
  /// Has exactly `scale` digits after the point; a half rounds away from zero.
  Decimal divided_by(Decimal divisor, int scale) const;
  /// Rounds in the same way, so the exact product may have any number of digits.
  Decimal multiplied_by(Decimal factor, int scale) const;

  /// The nearest double.
  double to_double() const;
  std::string to_string() const;
  void append_to(std::string& out) const;

  friend Decimal operator+(Decimal left, Decimal right) {
    Int128 sum = 0;
    if (left.scale_ == right.scale_ && !__builtin_add_overflow(left.coefficient_, right.coefficient_, &sum) &&
        fits(sum)) {
      return {sum, left.scale_};
    }
    return add_rescaled(left, right);
  }

  friend Decimal operator*(Decimal left, Decimal right) {
    // Two 64-bit factors give less than 10^38.
    if (left.is_small() && right.is_small() && left.scale_ + right.scale_ <= max_digits) {
      return {left.coefficient_ * right.coefficient_, left.scale_ + right.scale_};
    }
    return multiply_wide(left, right);
  }

  friend constexpr Decimal operator-(Decimal value) { return {-value.coefficient_, value.scale_}; }
  friend Decimal operator-(Decimal left, Decimal right) { return left + -right; }

  Decimal& operator+=(Decimal other) { return *this = *this + other; }
  Decimal& operator-=(Decimal other) { return *this = *this - other; }
  Decimal& operator*=(Decimal other) { return *this = *this * other; }

  friend std::strong_ordering operator<=>(Decimal left, Decimal right) {
    return left.scale_ == right.scale_ ? left.coefficient_ <=> right.coefficient_ : compare_rescaled(left, right);
  }
  friend bool operator==(Decimal left, Decimal right) { return std::is_eq(left <=> right); }

 private:
  constexpr Decimal(Int128 coefficient, int scale) : coefficient_(coefficient), scale_(scale) {}

  static constexpr bool fits(Int128 coefficient) {
    constexpr Int128 bound = Int128{10'000'000'000'000'000'000U} * 10'000'000'000'000'000'000U;
    return -bound < coefficient && coefficient < bound;
  }
  constexpr bool is_small() const { return coefficient_ == static_cast<std::int64_t>(coefficient_); }

  static Decimal add_rescaled(Decimal left, Decimal right);
  static Decimal multiply_wide(Decimal left, Decimal right);
  static std::strong_ordering compare_rescaled(Decimal left, Decimal right);

  Int128 coefficient_ = 0;
  int scale_ = 0;
};

std::ostream& operator<<(std::ostream& out, Decimal value);

}  // namespace flow
