#pragma once

// The ranges of SQL's exact numbers, and DECIMAL coefficients on the engine's `Decimal`. An empty result does not fit.

#include <optional>

#include "libflow/sql/data/value.hpp"

namespace flow::sql {

/// The DECIMAL that holds every value of an exact type.
Type as_decimal(const Type& exact);

/// Of an integer type. Its lowest value is one less than the negative of this.
Int highest_of(const Type& type);
constexpr bool is_within(Int value, Int highest) { return value <= highest && value >= -highest - 1; }

/// Has a DECIMAL type's bound at hand, for loops.
class DecimalRange {
 public:
  explicit DecimalRange(const Type& type) : bound_(Decimal::power_of_ten(type.precision)), scale_(type.scale) {}

  int scale() const { return scale_; }
  std::optional<Int128> checked(Int128 coefficient) const {
    return -bound_ < coefficient && coefficient < bound_ ? std::optional(coefficient) : std::nullopt;
  }
  // A half rounds away from zero.
  std::optional<Int128> from(Int128 coefficient, int scale) const;
  std::optional<Int128> from(Decimal value) const { return from(value.coefficient(), value.scale()); }
  /// Goes by the shortest digits that give the same double.
  std::optional<Int128> from(double value) const;
  std::optional<Int128> parse(Text text) const;

 private:
  Int128 bound_;
  int scale_;
};

/// `value / 10^digits`, where a half rounds away from zero.
Int128 without_digits(Int128 value, int digits);

}  // namespace flow::sql
