#include <map>
#include <random>

#include "libflow/checkpoint/stored_file.hpp"
#include "libflow/types/layout.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {
namespace {

struct Item {
  std::string name;
  std::optional<std::int32_t> size;
};
BOOST_DESCRIBE_STRUCT(Item, (), (name, size))

/// `Item`, reordered and with two more members.
struct LaterItem {
  std::vector<std::string> tags = {"new"};
  std::optional<std::int32_t> size;
  double weight = 1.5;
  std::string name;

  friend bool operator==(const LaterItem&, const LaterItem&) = default;
};
BOOST_DESCRIBE_STRUCT(LaterItem, (), (tags, size, weight, name))

struct WiderItem {
  std::string name;
  std::optional<std::int64_t> size;
};
BOOST_DESCRIBE_STRUCT(WiderItem, (), (name, size))

template <class T>
using Shelves = std::tuple<Timestamp, std::map<std::string, std::vector<T>>, std::optional<T>, Decimal, bool>;

template <class From, class To>
Migration migration() {
  return {layout_of<From>(), layout_of<To>(), "the state"};
}

TEST_CASE("a layout reads as its type") {
  CHECK(to_string(layout_of<std::pair<bool, std::vector<Item>>>()) ==
        "(bool, list of {name: text, size: optional int32})");
  CHECK_FALSE(migration<Shelves<Item>, Shelves<Item>>().changes_anything());
}

TEST_CASE("structs gain and reorder members at any depth, for any values") {
  std::mt19937 random(GENERATE(Catch::Generators::range(0U, 50U)));
  const auto any_item = [&] {
    const Item item{std::string(random() % 300, 'x'),
                    random() % 2 == 0 ? std::optional(static_cast<std::int32_t>(random())) : std::nullopt};
    return std::pair(item, LaterItem{.size = item.size, .name = item.name});
  };
  Bytes stored;
  Bytes expected;
  for (int value = 0; value < 3; ++value) {
    Shelves<Item> before;
    Shelves<LaterItem> after;
    std::get<0>(before) = std::get<0>(after) = Timestamp::from_millis(static_cast<std::int64_t>(random()));
    for (auto items = random() % 8; items > 0; --items) {
      const std::string shelf = std::to_string(random() % 3);
      std::tie(std::get<1>(before)[shelf].emplace_back(), std::get<1>(after)[shelf].emplace_back()) = any_item();
    }
    if (random() % 2 == 0) std::tie(std::get<2>(before), std::get<2>(after)) = any_item();
    CHECK(unpack<Shelves<LaterItem>>(pack(before), "the state") == after);
    serialize(before, stored);
    serialize(after, expected);
  }
  CHECK(migration<Shelves<Item>, Shelves<LaterItem>>().apply(stored) == expected);
}

TEST_CASE("any other change of type is refused, naming the member") {
  CHECK_THROWS_WITH((migration<Shelves<Item>, Shelves<WiderItem>>()),
                    mentions("the state cannot be restored: the member \"size\" was int32, and is now int64"));
  CHECK_THROWS_WITH((migration<LaterItem, Item>()), mentions("the member \"tags\" is gone"));
  CHECK_THROWS_WITH((migration<std::int64_t, double>()), mentions("was int64, and is now float64"));
  CHECK_THROWS_WITH((migration<std::int64_t, std::uint64_t>()), mentions("is now uint64"));
  CHECK_THROWS_WITH((migration<std::int64_t, Timestamp>()), mentions("is now timestamp"));
  CHECK_THROWS_WITH((migration<std::chrono::seconds, Duration>()), mentions("1/1000 s"));
  CHECK_THROWS_WITH((migration<std::pair<bool, bool>, std::tuple<bool, bool, bool>>()), mentions("(bool, bool, bool)"));
}

TEST_CASE("a stored file gives back blocks of any size, and only those asked for") {
  std::mt19937 random(GENERATE(Catch::Generators::range(0U, 20U)));
  std::vector<Bytes> blocks(1 + random() % 12);
  for (Bytes& block : blocks) block.assign(random() % (1U << (random() % 19)), static_cast<char>(random()));
  MemoryFileSystem disk;
  write_stored_file(disk, "file", blocks);
  CHECK((read_stored_file(disk, "file") == blocks));

  const std::size_t wanted = random() % blocks.size();
  std::vector<Bytes> one(blocks.size());
  one[wanted] = blocks[wanted];
  CHECK((read_stored_file(disk, "file", wanted, wanted + 1) == one));
}

TEST_CASE("a stored file that is cut, extended, or has any bit flipped gives an error that names it") {
  MemoryFileSystem disk;
  write_stored_file(disk, "good", std::vector<Bytes>{"first", "", "the third", ""});
  const Bytes good = disk.read("good");
  const auto refused = [&](const Bytes& bytes) {
    disk.write("chk/bad", bytes);
    CHECK_THROWS_WITH(read_stored_file(disk, "chk/bad"), mentions("chk/bad is "));
  };
  refused(good + '\0');
  for (std::size_t offset = 0; offset < good.size(); ++offset) {
    CAPTURE(offset);
    refused(good.substr(0, offset));
    for (int bit = 0; bit < 8; ++bit) {
      Bytes flipped = good;
      flipped[offset] = static_cast<char>(flipped[offset] ^ (1 << bit));
      refused(flipped);
    }
  }
  CHECK_THROWS_WITH(read_stored_file(disk, "absent"), mentions("absent is damaged: it is missing"));
}

TEST_CASE("a stored file of a later format says so") {
  MemoryFileSystem disk;
  disk.write("file", "flowstat" + to_bytes(state_format_version + 1) + "of another shape");
  CHECK_THROWS_WITH(read_stored_file(disk, "file"),
                    mentions("is of format " + std::to_string(state_format_version + 1)));
}

}  // namespace
}  // namespace flow::test
