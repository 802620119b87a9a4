#include "libflow/types/serialization.hpp"

#include <array>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

enum class Color : std::uint8_t { red, green };

struct Parcel {
  bool fragile = false;
  std::int16_t floor = 0;
  double weight = 0;
  Color color = Color::red;
  Timestamp sent;
  Duration delay{};
  Decimal price;
  std::optional<std::string> note;
  std::vector<bool> checks;
  std::set<int> routes;
  std::map<std::string, std::vector<std::optional<int>>> scans;
  std::tuple<char, std::array<int, 2>, std::monostate> label;

  friend bool operator==(const Parcel&, const Parcel&) = default;
};
BOOST_DESCRIBE_STRUCT(Parcel, (),
                      (fragile, floor, weight, color, sent, delay, price, note, checks, routes, scans, label))

struct Undescribed {
  int number = 0;
};

Parcel random_parcel(std::mt19937_64& random) {
  const auto number = [&] { return static_cast<std::int64_t>(random()); };
  const auto small = [&] { return static_cast<int>(random()); };
  const auto text = [&] { return to_bytes(random()).substr(random() % 9); };
  Parcel parcel;
  parcel.fragile = random() % 2 == 0;
  parcel.floor = static_cast<std::int16_t>(random());
  parcel.weight = static_cast<double>(number()) / 7;
  parcel.color = static_cast<Color>(random() % 2);
  parcel.sent = Timestamp::from_millis(number());
  parcel.delay = Duration(number());
  parcel.price = Decimal::from_parts(Int128{number()} * small(), static_cast<int>(random() % 39));
  if (random() % 2 == 0) parcel.note = text();
  parcel.label = {static_cast<char>(random()), {small(), small()}, {}};
  while (random() % 3 != 0) {
    parcel.checks.push_back(random() % 2 == 0);
    parcel.routes.insert(small());
    parcel.scans[text()] = {small(), std::nullopt};
  }
  return parcel;
}

TEST_CASE("a value of any supported shape is read back as it was written") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    const Parcel parcel = random_parcel(random);
    const auto copy = from_bytes<Parcel>(to_bytes(parcel));
    REQUIRE(copy == parcel);
    REQUIRE(copy.price.scale() == parcel.price.scale());
  }
}

TEST_CASE("the binary form is parts in order, little-endian, with each length before its items") {
  using namespace std::string_literals;
  CHECK(to_bytes(std::tuple(std::int16_t{0x0102}, "ab"s, std::optional(true), std::optional<int>())) ==
        "\2\1\2\0\0\0\0\0\0\0ab\1\1\0"s);
}

TEST_CASE("bytes that end early or run on are refused") {
  std::mt19937_64 random(2);
  for (int round = 0; round < 10; ++round) {
    const Bytes bytes = to_bytes(random_parcel(random));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      REQUIRE_THROWS_AS(from_bytes<Parcel>(bytes.substr(0, size)), Error);
    }
    REQUIRE_THROWS_AS(from_bytes<Parcel>(bytes + "x"), Error);
  }
}

TEST_CASE("a huge length is refused before memory is taken for it") {
  const Bytes huge = to_bytes(std::uint64_t{1} << 60);
  CHECK_THROWS_AS(from_bytes<std::string>(huge), Error);
  CHECK_THROWS_AS(from_bytes<std::vector<int>>(huge), Error);
}

TEST_CASE("pointers, views and undescribed structs are not serializable") {
  CHECK_FALSE(Serializable<int*>);
  CHECK_FALSE(Serializable<std::string_view>);
  CHECK_FALSE(Serializable<std::vector<std::pair<int, Undescribed>>>);
}

}  // namespace
}  // namespace flow::test
