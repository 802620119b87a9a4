#include <cmath>

#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

/// Past 38 digits, those after the point give way first, down to six.
Type decimal_of_at_most(int precision, int scale) {
  if (precision <= Decimal::max_digits) return Type::decimal(std::max(precision, 1), scale);
  return Type::decimal(Decimal::max_digits, std::max(Decimal::max_digits - (precision - scale), std::min(scale, 6)));
}

int whole_digits(const Type& type) { return type.precision - type.scale; }

void check_divisor(auto divisor) {
  if (divisor == 0) fail("division by zero\n  To get NULL instead, divide by NULLIF(divisor, 0).");
}

// An operation says whether its `integers` overflow, and gives Flink's `type` for decimals.

struct Add {
  static bool integers(Int left, Int right, Int* result) { return __builtin_add_overflow(left, right, result); }
  static double floating(double left, double right) { return left + right; }
  static Decimal decimals(Decimal left, Decimal right, int) { return left + right; }
  static Type type(const Type& left, const Type& right) {
    const int scale = std::max(left.scale, right.scale);
    return decimal_of_at_most(std::max(whole_digits(left), whole_digits(right)) + scale + 1, scale);
  }
};

struct Subtract : Add {
  static bool integers(Int left, Int right, Int* result) { return __builtin_sub_overflow(left, right, result); }
  static double floating(double left, double right) { return left - right; }
  static Decimal decimals(Decimal left, Decimal right, int) { return left - right; }
};

struct Multiply {
  static bool integers(Int left, Int right, Int* result) { return __builtin_mul_overflow(left, right, result); }
  static double floating(double left, double right) { return left * right; }
  static Decimal decimals(Decimal left, Decimal right, int scale) {
    const auto is_small = [](Decimal factor) { return factor.coefficient() == static_cast<Int>(factor.coefficient()); };
    const bool is_exact = is_small(left) && is_small(right) && left.scale() + right.scale() <= Decimal::max_digits;
    return is_exact ? left * right : left.multiplied_by(right, scale);
  }
  static Type type(const Type& left, const Type& right) {
    return decimal_of_at_most(left.precision + right.precision + 1, left.scale + right.scale);
  }
};

struct Divide {
  static bool integers(Int left, Int right, Int* result) {
    check_divisor(right);
    if (right == -1) return __builtin_sub_overflow(0, left, result);
    *result = left / right;
    return false;
  }
  static double floating(double left, double right) { return left / right; }
  static Decimal decimals(Decimal left, Decimal right, int scale) {
    check_divisor(right.coefficient());
    return left.divided_by(right, scale);
  }
  static Type type(const Type& left, const Type& right) {
    const int scale = std::max(6, left.scale + right.precision + 1);
    return decimal_of_at_most(whole_digits(left) + right.scale + scale, scale);
  }
};

struct Remainder {
  static bool integers(Int left, Int right, Int* result) {
    check_divisor(right);
    *result = right == -1 ? 0 : left % right;
    return false;
  }
  static double floating(double left, double right) { return std::fmod(left, right); }
  static Decimal decimals(Decimal left, Decimal right, int scale) {
    check_divisor(right.coefficient());
    return Decimal::from_parts(left.rounded(scale).coefficient() % right.rounded(scale).coefficient(), scale);
  }
  static Type type(const Type& left, const Type& right) {
    const int scale = std::max(left.scale, right.scale);
    return decimal_of_at_most(std::min(whole_digits(left), whole_digits(right)) + scale, scale);
  }
};

template <class Operation>
Expression compute_decimals(Call& call) {
  for (const std::size_t side : {0, 1}) call.convert(side, as_decimal(call.type(side)));
  const Type type = Operation::type(call.type(0), call.type(1));
  const std::pair scales(call.type(0).scale, call.type(1).scale);
  // Below 38 digits the type holds any sum or product, so the coefficients need no check.
  if (type.precision < Decimal::max_digits) {
    if constexpr (std::same_as<Operation, Multiply>) {
      return call.returns(type, [](Int128 left, Int128 right) { return left * right; });
    } else if constexpr (std::derived_from<Operation, Add>) {
      const Int128 left_unit = Decimal::power_of_ten(type.scale - scales.first);
      const Int128 right_unit = Decimal::power_of_ten(type.scale - scales.second) * (call.name == "+" ? 1 : -1);
      return call.returns(type, [=](Int128 left, Int128 right) { return left * left_unit + right * right_unit; });
    }
  }
  return call.returns(type, [=, range = DecimalRange(type)](Int128 left, Int128 right) {
    return fitting(range.from(Operation::decimals(Decimal::from_parts(left, scales.first),
                                                  Decimal::from_parts(right, scales.second), type.scale)),
                   type);
  });
}

template <class Operation>
Expression compute(Call& call) {
  if (common_type(call.type(0), call.type(1))->id == TypeId::decimal) return compute_decimals<Operation>(call);
  const Type type = call.unify();
  if (type.is_integer()) {
    return call.returns(type, [type, highest = highest_of(type)](Int left, Int right) {
      Int result = 0;
      if (Operation::integers(left, right, &result) || !is_within(result, highest)) fail_to_fit(type);
      return result;
    });
  }
  return call.returns(type, [is_float = type.id == TypeId::real](double left, double right) {
    const double result = Operation::floating(left, right);
    return is_float ? static_cast<float>(result) : result;
  });
}

/// Negates all values, or for ABS the negative ones.
Expression change_sign(Call& call) {
  const Type type = call.type(0);
  const bool always = call.name == "-";
  const Int lowest = -highest_of(type) - 1;
  const Expression result = with_storage(type.storage(), [&]<class T>(T) -> Expression {
    if constexpr (std::same_as<T, Text>) {
      call.refuse("It takes a number.");
    } else {
      return call.returns(type, [=](T value) {
        if (std::same_as<T, Int> && value == static_cast<T>(lowest)) fail_to_fit(type);
        return always ? -value : std::max(-value + 0, value + 0);
      });
    }
  });
  // So that a negative number is a literal like any other.
  const bool is_literal = result.arguments().front().kind() == Expression::Kind::literal;
  return is_literal ? Expression::literal(evaluate_constant(result), type) : result;
}

}  // namespace

void add_arithmetic(FunctionTable& table) {
  table.bind("+(NUMBER, NUMBER)", compute<Add>);
  table.bind("-(NUMBER, NUMBER)", compute<Subtract>);
  table.bind("*(NUMBER, NUMBER)", compute<Multiply>);
  table.bind("/(NUMBER, NUMBER)", compute<Divide>);
  table.bind("%|MOD(NUMBER, NUMBER)", compute<Remainder>);
  table.bind("-|ABS(NUMBER)", change_sign);
  table.bind("-|ABS(INTERVAL)", change_sign);
  table.bind("+(NUMBER)", [](Call& call) { return call.arguments[0]; });
}

}  // namespace flow::sql
