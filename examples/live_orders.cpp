// An endless stream of made-up orders, to watch in the dashboard: run it with --web.
// Six shops send them a little out of order, and one shop's feed lags behind the others.

#include <cmath>
#include <numbers>
#include <random>

#include <flow/flow.hpp>

using namespace std::chrono_literals;

struct Order {
  std::string product;
  std::int64_t cents = 0;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Order, (), (product, cents, time))

namespace {

constexpr std::uint32_t shops = 6;
constexpr std::uint32_t lagging_shop = 3;
constexpr double orders_per_second = 12'000;

Order make_order(std::uint64_t index, flow::Timestamp start) {
  std::mt19937_64 random(index);
  const double due = static_cast<double>(index) / orders_per_second;
  const double disorder = random() % 4 == 0 ? std::lognormal_distribution(-1.0, 1.1)(random) : 0;
  const double lag = index % shops == lagging_shop ? 25 + 10 * std::sin(due * std::numbers::pi / 45) : 0;
  return {"product-" + std::to_string(random() % 200), static_cast<std::int64_t>(100 + random() % 5000),
          start + flow::Duration(std::llround(1000 * (due - disorder - lag)))};
}

}  // namespace

int main(int argc, char** argv) {
  return flow::main(argc, argv, [](flow::Job& job) {
    const flow::Timestamp start(std::chrono::floor<flow::Duration>(std::chrono::system_clock::now()));
    const auto feeds = flow::generate([start](std::uint64_t index) { return make_order(index, start); });
    job.read(feeds.splits(shops).rate(orders_per_second), flow::event_time(&Order::time).out_of_order(3s))
        .name("orders")
        .filter([](const Order& order) { return order.cents >= 1000; })
        .name("large orders")
        .key_by(&Order::product)
        .window(flow::tumbling(5s))
        .aggregate(flow::sum(&Order::cents))
        .name("totals")
        .write(flow::print());
  });
}
