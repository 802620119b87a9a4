#include "libflow/types/decimal.hpp"

#include <random>
#include <type_traits>

#include "libflow/error.hpp"
#include "tests/support/catch.hpp"

namespace flow {
namespace {

using test::mentions;

Decimal operator""_d(const char* digits) { return Decimal::parse(digits); }

constexpr std::string_view largest = "99999999999999999999999999999999999999";

static_assert(std::is_trivially_copyable_v<Decimal>);
static_assert(std::is_convertible_v<int, Decimal> && !std::is_constructible_v<Decimal, double>);

TEST_CASE("A decimal prints with the scale that it was read with") {
  CHECK(Decimal().to_string() == "0");
  for (const char* text : {"1.50", "-0.005", "12", "0.00", "-9223372036854775808", "123456789012345678901234.5"}) {
    CHECK(Decimal::parse(text).to_string() == text);
  }
  CHECK(Decimal::parse("+.5").to_string() == "0.5");
  CHECK(Decimal::parse("1.5e3").to_string() == "1500");
  CHECK(Decimal::parse("15E-3").to_string() == "0.015");
  CHECK((1.500_d).normalized().to_string() == "1.5");
  CHECK((100_d).normalized().to_string() == "100");
  CHECK(Decimal::from_parts(-125, 2).to_string() == "-1.25");
}

TEST_CASE("Text that is not a decimal of up to 38 digits is refused") {
  for (const char* text : {"", "-", ".", "1.2.3", "1e", "e5", "1 ", "--1", "1e--1", "NaN", "1e38", "1e-39", "1e99999",
                           "1.00000000000000000000000000000000000001"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Decimal::parse(text), Error);
  }
  CHECK(Decimal::parse("1." + std::string(60, '0')) == 1);
  CHECK_THROWS_AS(Decimal::from_parts(1, 39), Error);
}

TEST_CASE("Sums and products of decimals are exact") {
  CHECK((0.1_d + 0.2_d).to_string() == "0.3");
  CHECK((1.5_d - 2.25_d).to_string() == "-0.75");
  CHECK((2.55_d * 6).to_string() == "15.30");
  CHECK((12345678901234567890.5_d * 1000000.1_d).to_string() == "12345680135802458013956789.05");
  CHECK(1.0000000000000000000000000_d * 2.0000000000000000000000000_d == 2);
  CHECK(Decimal::parse(largest) - 1.0_d == Decimal::parse("99999999999999999999999999999999999998"));
}

TEST_CASE("A decimal result that needs more than 38 digits throws") {
  const Decimal most = Decimal::parse(largest);
  CHECK_THROWS_WITH(most + 1, mentions("38 digits"));
  CHECK_THROWS_AS(most + most, Error);
  CHECK_THROWS_AS(-most - 1, Error);
  CHECK_THROWS_AS(most - 0.5_d, Error);
  CHECK_THROWS_AS(most * 2, Error);
  CHECK_THROWS_AS(1e-20_d * 1e-20_d, Error);
  CHECK_THROWS_AS(most.rounded(1), Error);
}

TEST_CASE("Decimal division and rounding take a half away from zero") {
  CHECK((2.5_d).rounded(0) == 3);
  CHECK((-2.5_d).rounded(0) == -3);
  CHECK((2.449_d).rounded(1) == 2.4_d);
  CHECK((2_d).rounded(2).to_string() == "2.00");
  CHECK((2_d).divided_by(3, 4).to_string() == "0.6667");
  CHECK((1_d).divided_by(-0.08_d, 0) == -13);
  CHECK_THROWS_WITH((1_d).divided_by(0, 2), mentions("by zero"));
}

TEST_CASE("A product that is rounded may have more digits than a decimal on the way") {
  const Decimal third = Decimal::parse("-0.33333333333333333333333333333333333335");
  CHECK(third.multiplied_by(third, 4).to_string() == "0.1111");
  CHECK(third.multiplied_by(1.5_d, 0).to_string() == "-1");
  CHECK_THROWS_WITH(Decimal::parse(largest).multiplied_by(1, 1), mentions("38 digits"));
}

TEST_CASE("Decimals compare by value, whatever their scales") {
  CHECK(1.50_d == 1.5_d);
  CHECK(-2_d < -1.99_d);
  CHECK(Decimal::parse(largest) > 1e-38_d);
  CHECK(1e-38_d > -Decimal::parse(largest));
}

TEST_CASE("A decimal converts to the nearest double") {
  CHECK((0.1_d).to_double() == 0.1);
  CHECK((-1234567890.123456789012345678_d).to_double() == -1234567890.123456789012345678);
}

TEST_CASE("Random decimals read back from their text, and arithmetic on them can be undone") {
  std::mt19937_64 random(1);
  const auto any = [&] {
    const auto coefficient = static_cast<std::int64_t>(random());
    return Decimal::from_parts(coefficient >> (random() % 60), static_cast<int>(random() % 12));
  };
  for (int i = 0; i < 2000; ++i) {
    const Decimal a = any();
    const Decimal b = any();
    REQUIRE(Decimal::parse((a * b).to_string()) == a * b);
    REQUIRE(a + b - b == a);
    if (b != 0) REQUIRE((a * b).divided_by(b, a.scale()) == a);
  }
}

}  // namespace
}  // namespace flow
