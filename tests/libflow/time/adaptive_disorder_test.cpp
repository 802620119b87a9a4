#include <cmath>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/watermark_trace.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;
using Times = std::vector<Timestamp>;

// Each turns a number from 0 to 1 into the milliseconds that a record spent on its way.
using Transit = double (*)(double);
double uniform(double draw) { return 2000 * draw; }
double exponential(double draw) { return -300 * std::log(1 - draw); }
double heavy_tailed(double draw) { return 100 / std::pow(1 - draw, 1 / 1.5); }
double brief(double draw) { return 100 * draw; }

/// Adds records that arrive 10 ms apart.
void add_arrivals(Times& times, std::size_t count, Transit transit, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (const std::size_t end = times.size() + count; times.size() < end;) {
    const double draw = std::ldexp(static_cast<double>(random() >> 11), -53);
    times.push_back(Timestamp::from_millis(std::ssize(times) * 10 - std::llround(transit(draw))));
  }
}

Times arrivals(std::size_t count, Transit transit, std::uint64_t seed = 1) {
  Times times;
  add_arrivals(times, count, transit, seed);
  return times;
}

TEST_CASE("adaptive watermarks keep about the chosen share on time, with little more delay than that needs") {
  const Transit transit = GENERATE(as<Transit>(), uniform, exponential, heavy_tailed);
  const double share = GENERATE(0.5, 0.9, 0.99, 0.999);
  const std::uint64_t seed = GENERATE(1U, 2U);
  CAPTURE(transit(0.5), share, seed);
  constexpr std::size_t count = 50'000;
  const WatermarkTrace trace({share, 0s, 1min}, arrivals(count, transit, seed));
  CHECK(trace.share_behind(0, count) <= 1.5 * (1 - share));
  CHECK(trace.mean_delay(1000, count) <= 1.5 * trace.lag_quantile(share, 0, count));
}

TEST_CASE("the adaptive delay follows a step up in disorder at once, and a step down in time") {
  Times times = arrivals(20'000, brief);
  add_arrivals(times, 20'000, uniform, 2);
  add_arrivals(times, 20'000, brief, 3);
  const WatermarkTrace trace({0.99, 0s, 1min}, times);
  CHECK(trace.mean_delay(1000, 20'000) < 120);
  CHECK(trace.share_behind(20'500, 22'000) < 0.02);
  CHECK(trace.mean_delay(20'500, 40'000) > 1700);
  CHECK(trace.mean_delay(48'000, 49'000) < 120);
  CHECK(trace.share_behind(0, 60'000) < 0.012);
}

TEST_CASE("the adaptive delay stays within its bounds") {
  CHECK(WatermarkTrace({0.99, 500ms, 1s}, arrivals(2000, brief)).mean_delay(100, 2000) == 500);
  CHECK(WatermarkTrace({0.99, 500ms, 1s}, arrivals(2000, uniform)).mean_delay(100, 2000) == 1000);
}

TEST_CASE("the first records of a split are not late for want of a sample") {
  const std::uint64_t seed = GENERATE(Catch::Generators::range(1U, 11U));
  CHECK(WatermarkTrace({0.99, 0s, 1min}, arrivals(200, uniform, seed)).share_behind(0, 200) <= 0.05);
}

TEST_CASE("at the very start of a stream, the watermark waits for slow records that cannot have shown yet") {
  Times times = arrivals(5000, [](double draw) { return draw < 0.5 ? 0.0 : 3000.0; });
  std::erase_if(times, [](Timestamp time) { return time < Timestamp(); });
  CHECK(WatermarkTrace({0.99, 0s, 1min}, times).share_behind(0, times.size()) == 0);
}

TEST_CASE("a lag's bucket overstates it by at most an eighth") {
  for (std::int64_t lag = 0; lag < std::int64_t{1} << 60; lag += lag / 5 + 1) {
    const Duration estimate = LagHistogram().add(Duration(lag), 0.99);
    REQUIRE(estimate.count() >= lag);
    REQUIRE(estimate.count() <= lag + lag / 8);
  }
}

TEST_CASE("an adaptive generator's state is small even after wild times, and is all that it needs to go on") {
  AdaptiveDisorder original(0.99, 0s, 24h);
  for (const Timestamp time : arrivals(2500, heavy_tailed)) original.watermark_after(time);
  original.watermark_after(Timestamp::min());
  const Bytes state = to_bytes(original);
  CHECK(state.size() < 2000);

  AdaptiveDisorder restored(0.99, 0s, 24h);
  Deserializer in(state);
  for_each_part(restored, [&]<class Part>(Part& part) { part = in.read<Part>(); });
  for (const Timestamp time : arrivals(5000, exponential)) {
    REQUIRE(restored.watermark_after(time + 25s) == original.watermark_after(time + 25s));
  }
}

TEST_CASE_METHOD(Sandbox, "a job's late records are those behind the adaptive watermark, however it is run") {
  options.parallelism = GENERATE(1U, 3U);
  options.batch_size = GENERATE(7U, 0U);
  const Times times = arrivals(2000, exponential);
  Events events;
  for (const Timestamp time : times) events.push_back({"k", 1, time});
  seen.watch(sum_per_window(job.read(range(events), by_time().adaptive(0.9)), tumbling(1ms)));
  const double behind = WatermarkTrace({0.9, 0s, 1min}, times).share_behind(0, 2000);
  CHECK(std::cmp_equal(finish().late, std::llround(behind * 2000)));
}

TEST_CASE("adaptive watermarks refuse a share or bounds that make no sense") {
  for (const double share : {0.0, 1.0, 99.0, std::nan("")}) {
    CHECK_THROWS_WITH(by_time().adaptive(share), mentions("adaptive(0.99)"));
  }
  CHECK_THROWS_WITH(by_time().adaptive(0.99, -1s), mentions("least delay"));
  CHECK_THROWS_WITH(by_time().adaptive(0.99, 2s, 1s), mentions("most delay"));
}

}  // namespace
}  // namespace flow::test
