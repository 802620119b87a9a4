#include "actors/job_manager/rate_window.hpp"

#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("two reports that come at once make no spike, and old ones are forgotten") {
  RateWindow window;
  const auto report = [&](Duration age, std::uint64_t records) {
    window.add({.age = age, .counters = {.records_in = records}});
  };
  report(1s, 1000);
  report(2999ms, 2000);
  report(3s, 3000);
  CHECK(window.latest().in == 1000);
  for (int second = 4; second <= 13; ++second) report(1s * second, 3000);
  CHECK(window.overall().in == 0);
  CHECK(window.overall().span == 10s);
}

}  // namespace
}  // namespace flow::test
