#include "libflow/state/dense_key_map.hpp"

#include <map>
#include <memory>
#include <random>
#include <string>

#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

/// A table, and a map that is given the same. Each value shares `alive`, which so counts them.
struct CheckedTable {
  using Value = std::pair<int, std::shared_ptr<int>>;
  using Table = DenseKeyMap<std::string, Value>;

  void toggle(const std::string& key, bool erases) {
    const auto entry = table.find(std::string_view(key));
    REQUIRE((entry != Table::end()) == model.contains(key));
    if (entry == Table::end()) {
      model[key] = table.find_or_add(key, [&] { return Value(++serial, alive); })->second.first;
    } else if (erases) {
      const EntryId id = entry.id();
      REQUIRE(table.find(id)->second.first == model.at(key));
      table.erase(entry);
      model.erase(key);
      REQUIRE((table.find(id) == Table::end()));
    }
  }

  bool agrees() const {
    std::map<std::string, int> walked;
    for (const auto& [key, value] : table) walked[key] = value.first;
    return walked == model && table.size() == model.size() && std::cmp_equal(alive.use_count() - 1, model.size());
  }

  std::shared_ptr<int> alive = std::make_shared<int>();
  Table table;
  std::map<std::string, int> model;
  int serial = 0;
};

TEST_CASE("a dense table is a map, as it grows, shrinks, is cleared and is moved") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    CheckedTable checked;
    for (int step = 1; step <= 4000; ++step) {
      const std::uint64_t key = random() % (4 << seed);
      checked.toggle(std::string(key % 97 == 0 ? 2000 : key % 40, 'k') + std::to_string(key), random() % 3 == 0);
      if (step % 500 != 0) continue;
      checked.table = CheckedTable::Table(std::move(checked.table));
      REQUIRE(checked.agrees());
      if (step != 2500) continue;
      checked.table.clear();
      checked.model.clear();
    }
    checked.table = CheckedTable::Table();
    CHECK(checked.alive.use_count() == 1);
  }
}

TEST_CASE("a hash index finds numbers whose hashes are all the same, and no longer those that are erased") {
  constexpr std::uint32_t count = 40;
  const std::uint64_t hash = GENERATE(std::uint64_t{0}, ~std::uint64_t{0});
  HashIndex index(count);
  for (std::uint32_t number = 1; number <= count; ++number) index.insert(hash, number);
  for (std::uint32_t number = 1; number <= count; number += 2) index.erase(hash, number);
  for (std::uint32_t number = 1; number <= count; ++number) {
    CHECK(index.find(hash, [&](std::uint32_t found) { return found == number; }) == (number % 2 == 0 ? number : 0));
  }
}

TEST_CASE("texts of any length are the same key only if every byte is") {
  for (std::size_t size = 0; size < 70; ++size) {
    const std::string text(size, 'a');
    CHECK(same_key(text, std::string(size, 'a')));
    CHECK_FALSE(same_key(text, text + 'a'));
    for (std::size_t place = 0; place < size; ++place) {
      REQUIRE_FALSE(same_key(text, std::string(text).replace(place, 1, "b")));
    }
  }
}

}  // namespace
}  // namespace flow::test
