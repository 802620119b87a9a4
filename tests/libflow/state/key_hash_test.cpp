#include "libflow/state/key_hash.hpp"

#include <algorithm>
#include <limits>
#include <unordered_set>
#include <vector>

#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

struct Account {
  std::string bank;
  int number = 0;
};
BOOST_DESCRIBE_STRUCT(Account, (), (bank, number))

template <class Key>
std::uint32_t group(const Key& key) {
  return static_cast<std::uint32_t>(key_group_of(key));
}

// If this fails, stored state would be restored to the wrong subtasks. Mend the hash, never these numbers.
TEST_CASE("keys have the same digests and key groups in every build") {
  CHECK(digest(std::string()) == 0x2D06800538D394C2);
  CHECK(digest(std::string("abc")) == 0x78AF5F94892F3950);
  CHECK(digest('\xE9') == 0xE9);
  CHECK(digest(1.5) == 0x3FF8000000000000);
  CHECK(digest(std::optional(7)) == 0x5692161D100B05EC);
  CHECK(digest(std::vector{1, 2, 3}) == 0x6EA43FA50CDBD355);
  CHECK(digest(std::unordered_set{1, 2, 3}) == 0x50B7ADA22D4A435F);
  CHECK(digest(Account{"abc", 7}) == 0x9B3CDC45560D3E24);
  CHECK(digest(Decimal::parse("1.5")) == hash_text(std::string("\x0F") + std::string(15, '\0') + "\x01"));

  CHECK(group(0) == 0);
  CHECK(group(1) == 346);
  CHECK(group(-1) == 723);
  CHECK(group(Timestamp::from_seconds(1)) == 774);
  CHECK(group(Duration(42)) == 669);
  CHECK(group(std::string("abc")) == 320);
  CHECK(group(Account{"abc", 7}) == 280);
}

TEST_CASE("equal keys have one digest, however they are spelled") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  CHECK(digest(std::int16_t{-5}) == digest(std::int64_t{-5}));
  CHECK(digest(std::string_view("abc")) == digest(std::string("abc")));
  CHECK(digest(-0.0) == digest(0.0));
  CHECK(digest(-nan) == digest(nan));
  CHECK(digest(Decimal::parse("1.50")) == digest(Decimal::parse("1.5")));
  CHECK(same_key(std::pair(1, nan), std::pair(1, -nan)));
  CHECK(same_key(Account{"a", 1}, Account{"a", 1}));
  CHECK_FALSE(same_key(Account{"a", 1}, Account{"a", 2}));
  CHECK_FALSE(same_key(std::optional(0), std::optional<int>()));
}

TEST_CASE("each subtask owns one run of key groups, of about the same length") {
  constexpr std::uint32_t groups = 1 << key_group_bits;
  const std::uint32_t parallelism = GENERATE(1U, 2U, 7U, 100U, max_parallelism);
  std::vector<std::uint32_t> owners(groups);
  for (std::uint32_t index = 0; index < groups; ++index) owners[index] = subtask_of(KeyGroup{index}, parallelism);
  CHECK(std::ranges::is_sorted(owners));
  CHECK(owners.back() == parallelism - 1);
  for (std::uint32_t subtask = 0; subtask < parallelism; ++subtask) {
    CHECK(std::ranges::count(owners, subtask) >= groups / parallelism);
  }
}

TEST_CASE("keys in a regular pattern spread evenly over the subtasks") {
  const std::int64_t stride = GENERATE(1, 1024, 60'000);
  std::vector<int> keys_of(4);
  for (std::int64_t key = 0; key < 4000; ++key) ++keys_of[subtask_of(key_group_of(key * stride), 4)];
  CHECK(std::ranges::min(keys_of) > 900);
}

}  // namespace
}  // namespace flow::test
