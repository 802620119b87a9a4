#include "libflow/time/duration_text.hpp"

#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a duration is written in the largest exact unit, and read back") {
  const auto [span, text] = GENERATE(table<Duration, std::string>(
      {{0ms, "0s"}, {250ms, "250ms"}, {1500ms, "1500ms"}, {90s, "90s"}, {5min, "5min"}, {36h, "36h"}, {48h, "2d"}}));
  CHECK(to_string(span) == text);
  CHECK(parse_duration(text) == span);
}

TEST_CASE("a duration may have a fraction, a space, or m for minutes") {
  CHECK(parse_duration("1.5s") == 1500ms);
  CHECK(parse_duration("0.001s") == 1ms);
  CHECK(parse_duration("5 min") == 5min);
  CHECK(parse_duration("2m") == 2min);
}

TEST_CASE("text that is no duration is refused with examples") {
  const std::string text = GENERATE("", "5", "s", "-1s", "5 years", "0.1ms", "1e30d", "nans", "infs", "5s ");
  CAPTURE(text);
  CHECK_THROWS_WITH(parse_duration(text), mentions("such as 10ms"));
}

TEST_CASE("a duration below its least value is refused by name") {
  CHECK(require_at_least(1ms, 1ms, "the gap") == 1ms);
  CHECK_THROWS_WITH(require_at_least(1ms, -2s, "the gap"), "the gap must be at least 1ms, not -2s");
}

}  // namespace
}  // namespace flow::test
