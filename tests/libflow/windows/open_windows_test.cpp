#include "libflow/windows/open_windows.hpp"

#include <map>
#include <memory>

#include "libflow/simulation/dice.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

struct Pane {
  Window window;
  std::unique_ptr<std::int64_t> content;
};

TEST_CASE("a key's windows are found by their ends, as in a map, while they grow to thousands and shrink to none") {
  const std::int64_t ends = GENERATE(3, 50, 5000);
  Dice dice(1);
  OpenWindows<Pane> windows;
  std::map<std::int64_t, std::int64_t> model;
  const auto step = [&](bool adds) {
    const auto end = dice.between<std::int64_t>(1, ends);
    const Pane* found = windows.ending_from(Timestamp::from_millis(end));
    const auto expected = model.lower_bound(end);
    REQUIRE((found == nullptr) == (expected == model.end()));
    if (found != nullptr) REQUIRE(*found->content == expected->second);
    if (adds && model.emplace(end, -end).second) {
      Pane pane{{Timestamp(), Timestamp::from_millis(end)}, std::make_unique<std::int64_t>(-end)};
      const Pane& inserted = windows.insert(std::move(pane));
      REQUIRE(*inserted.content == -end);
    } else if (!adds && found != nullptr) {
      const Pane* first = windows.ending_from(Timestamp::min());
      windows.erase(*found);
      model.erase(expected);
      if (first != found) REQUIRE(windows.ending_from(Timestamp::min()) == first);
    }
    REQUIRE(windows.empty() == model.empty());
  };

  for (int count = 0; count < 20'000; ++count) step(!dice.one_in(4));
  std::map<std::int64_t, std::int64_t> listed;
  windows.for_each([&](const Pane& pane) { listed.emplace(pane.window.end.millis(), *pane.content); });
  CHECK(listed == model);
  while (!model.empty()) step(false);
}

}  // namespace
}  // namespace flow::test
