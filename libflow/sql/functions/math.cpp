#include <cmath>
#include <numbers>

#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/functions/function_table.hpp"
#include "libflow/state/key_hash.hpp"

namespace flow::sql {
namespace {

enum class Rounding : std::uint8_t { half_up, toward_zero, floor, ceiling };

/// `value / 10^digits`.
Int128 drop_digits(Int128 value, Int digits, Rounding rounding) {
  if (digits > Decimal::max_digits) return 0;
  if (rounding == Rounding::half_up) return without_digits(value, static_cast<int>(digits));
  const Int128 unit = Decimal::power_of_ten(static_cast<int>(digits));
  const Int128 quotient = value / unit;
  const Int128 rest = value - quotient * unit;
  if (rounding == Rounding::floor && rest < 0) return quotient - 1;
  return rounding == Rounding::ceiling && rest > 0 ? quotient + 1 : quotient;
}

/// A coefficient at `scale` that keeps `kept` digits after the point, as one in `range`.
std::optional<Int128> round_exact(Int128 value, int scale, Int kept, Rounding rounding, DecimalRange range) {
  kept = std::clamp<Int>(kept, -2 * Int{Decimal::max_digits}, scale);
  value = drop_digits(value, scale - kept, rounding);
  if (value == 0) return 0;
  return range.scale() - kept > Decimal::max_digits ? std::nullopt : range.from(value, static_cast<int>(kept));
}

/// By the digits that it prints with, so that 2.675 gives 2.68.
double round_floating(double value, Int kept, Rounding rounding) {
  if (rounding == Rounding::floor) return std::floor(value);
  if (rounding == Rounding::ceiling) return std::ceil(value);
  if (kept == 0) return (rounding == Rounding::half_up ? std::round(value) : std::trunc(value)) + 0.0;
  if (kept > 0 && kept < 15) {
    // Away from the edge between two results, the error of scaling does not matter.
    const auto unit = static_cast<double>(Decimal::power_of_ten(static_cast<int>(kept)));
    const double shifted = std::abs(value) * unit + (rounding == Rounding::half_up ? 0.5 : 0);
    if (shifted < 1e12 && std::abs(shifted - std::rint(shifted)) > 1e-3)
      return std::copysign(std::floor(shifted) / unit, value) + 0.0;
  }
  if (!(std::abs(value) < 1e37)) return value;
  const int whole = std::abs(value) < 1 ? 0 : static_cast<int>(std::log10(std::abs(value))) + 1;
  const int scale = std::max(Decimal::max_digits - 1 - whole, 0);
  const DecimalRange range(Type::decimal(Decimal::max_digits, scale));
  const std::optional<Int128> rounded = round_exact(range.from(value).value_or(0), scale, kept, rounding, range);
  return rounded && kept < scale ? Decimal::from_parts(*rounded, scale).to_double() : value;
}

Type rounded_type(const Call& call) {
  const Type& type = call.type(0);
  if (call.size() == 2 && !call.arguments[1].is_constant()) return type;
  const Value digits = call.size() == 2 ? call.constant(1) : Value(Int{0});
  if (is_null(digits) || std::get<Int>(digits) >= type.scale) return type;
  const auto scale = static_cast<int>(std::max<Int>(std::get<Int>(digits), 0));
  return Type::decimal(std::min(type.precision - type.scale + scale + 1, Decimal::max_digits), scale);
}

Expression round(Call& call, Rounding rounding) {
  const Type from = call.type(0);
  if (from.id == TypeId::decimal) {
    const Type type = rounded_type(call);
    return call.returns(type, [=, range = DecimalRange(type)](Frame& frame, Int128 value) {
      return fitting(round_exact(value, from.scale, frame.get_or<Int>(1, 0), rounding, range), type);
    });
  }
  if (from.is_integer()) {
    return call.returns(from, [=, range = DecimalRange(Type::decimal(19, 0))](Frame& frame, Int value) {
      const Int128 rounded = fitting(round_exact(value, 0, frame.get_or<Int>(1, 0), rounding, range), from);
      if (rounded > highest_of(from) || rounded < -highest_of(from) - 1) fail_to_fit(from);
      return static_cast<Int>(rounded);
    });
  }
  return call.returns(from, [=, is_float = from.id == TypeId::real](Frame& frame, double value) {
    const double rounded = round_floating(value, frame.get_or<Int>(1, 0), rounding);
    return is_float ? static_cast<float>(rounded) : rounded;
  });
}

Expression sign(Call& call) {
  const Type type = call.type(0);
  if (type.is_integer()) return call.returns(type, [](Int value) { return std::clamp<Int>(value, -1, 1); });
  if (type.id != TypeId::decimal) {
    return call.returns(
        type, [](double value) { return value == 0 || std::isnan(value) ? value : std::copysign(1.0, value); });
  }
  const int scale = std::min(type.scale, Decimal::max_digits - 1);
  return call.returns(
      Type::decimal(std::max(type.precision, scale + 1), scale),
      [one = Decimal::power_of_ten(scale)](Int128 value) { return std::clamp<Int128>(value, -1, 1) * one; });
}

/// Random bits, from a seed if the call has one as the first of `arguments_with_seed`.
class Draws {
 public:
  std::uint64_t next(Frame& frame, std::size_t arguments_with_seed) {
    const bool seeded = frame.size() == arguments_with_seed;
    const std::optional<Int> seed = seeded ? std::optional(frame.get<Int>(0)) : std::nullopt;
    if (!started_ || seed != seed_)
      state_ = seeded ? static_cast<std::uint64_t>(*seed) : frame.environment().random.next();
    started_ = true;
    seed_ = seed;
    return scramble(state_ += 0x9E3779B97F4A7C15);
  }

 private:
  bool started_ = false;
  std::optional<Int> seed_;
  std::uint64_t state_ = 0;
};

void add_random_numbers(FunctionTable& table) {
  table
      .add(
          "RAND(INT?) DOUBLE",
          [draws = Draws()](Frame& frame) mutable { return static_cast<double>(draws.next(frame, 1) >> 11) * 0x1p-53; })
      .varying();
  table
      .add("RAND_INTEGER(INT, INT?) INT",
           [draws = Draws()](Frame& frame) mutable {
             const Int bound = frame.get<Int>(frame.size() - 1);
             if (bound <= 0 || bound > highest_of(Type::integer())) fail("the bound must be a positive INT");
             return draws.next(frame, 2) % static_cast<std::uint64_t>(bound);
           })
      .varying();
  table
      .add("UUID() STRING",
           [draws = Draws()](Frame& frame) mutable {
             std::string& text = frame.text() = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
             // Two sources, since one has only 64 bits of its own.
             Int128 bits = Int128{draws.next(frame, 1) >> 1} << 64 | frame.environment().random.next();
             for (char& digit : text) {
               if (digit != 'x' && digit != 'y') continue;
               digit = digit == 'x' ? "0123456789abcdef"[bits & 15] : "89ab"[bits & 3];
               bits >>= 4;
             }
             return &std::as_const(text);
           })
      .varying();
}

}  // namespace

void add_math(FunctionTable& table) {
  table.bind("ROUND(NUMBER, INT?)", [](Call& call) { return round(call, Rounding::half_up); });
  table.bind("TRUNCATE(NUMBER, INT?)", [](Call& call) { return round(call, Rounding::toward_zero); });
  table.bind("FLOOR(NUMBER)", [](Call& call) { return round(call, Rounding::floor); });
  table.bind("CEIL|CEILING(NUMBER)", [](Call& call) { return round(call, Rounding::ceiling); });
  table.bind("SIGN(NUMBER)", sign);

  // One kernel serves them all, since calling through a pointer costs little beside any of them.
  const auto add = [&](Text signature, double (*compute)(double)) { table.add(signature, compute); };
  add("SQRT(DOUBLE) DOUBLE", std::sqrt);
  add("EXP(DOUBLE) DOUBLE", std::exp);
  add("LN|LOG(DOUBLE) DOUBLE", std::log);
  add("LOG2(DOUBLE) DOUBLE", std::log2);
  add("LOG10(DOUBLE) DOUBLE", std::log10);
  add("SIN(DOUBLE) DOUBLE", std::sin);
  add("COS(DOUBLE) DOUBLE", std::cos);
  add("TAN(DOUBLE) DOUBLE", std::tan);
  add("COT(DOUBLE) DOUBLE", [](double angle) { return 1 / std::tan(angle); });
  add("ASIN(DOUBLE) DOUBLE", std::asin);
  add("ACOS(DOUBLE) DOUBLE", std::acos);
  add("ATAN(DOUBLE) DOUBLE", std::atan);
  add("SINH(DOUBLE) DOUBLE", std::sinh);
  add("COSH(DOUBLE) DOUBLE", std::cosh);
  add("TANH(DOUBLE) DOUBLE", std::tanh);
  add("DEGREES(DOUBLE) DOUBLE", [](double angle) { return angle * (180 / std::numbers::pi); });
  add("RADIANS(DOUBLE) DOUBLE", [](double angle) { return angle * (std::numbers::pi / 180); });
  table.add("POWER(DOUBLE, DOUBLE) DOUBLE", [](double base, double exponent) { return std::pow(base, exponent); });
  table.add("LOG(DOUBLE, DOUBLE) DOUBLE", [](double base, double value) { return std::log(value) / std::log(base); });
  table.add("ATAN2(DOUBLE, DOUBLE) DOUBLE", [](double y, double x) { return std::atan2(y, x); });
  table.bind("PI()", [](Call&) { return Expression::literal(std::numbers::pi, Type::double_precision()); });
  table.bind("E()", [](Call&) { return Expression::literal(std::numbers::e, Type::double_precision()); });
  add_random_numbers(table);
}

}  // namespace flow::sql
