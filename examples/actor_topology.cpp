// A job among the application's own actors: one feeds it sales, one prices them, and one receives each minute's
// takings.

#include <iostream>

#include <caf/all.hpp>
#include <flow/actors.hpp>

using namespace std::chrono_literals;

struct Sale {
  std::string product;
  std::int64_t quantity = 0;
  flow::Timestamp time;
};
BOOST_DESCRIBE_STRUCT(Sale, (), (product, quantity, time))

struct Charge {
  std::string product;
  std::int64_t cents = 0;
};
BOOST_DESCRIBE_STRUCT(Charge, (), (product, cents))

struct Takings {
  flow::Timestamp minute;
  std::string product;
  std::int64_t cents = 0;
};
BOOST_DESCRIBE_STRUCT(Takings, (), (minute, product, cents))

namespace {

// A sale every 20 seconds. Each follows from its number, so the till has nothing to keep or to forget.
flow::Feeder<Sale>::behavior_type till(std::uint64_t sales) {
  return {
      [sales](const flow::Demand& demand) {
        const std::uint64_t end = std::min(demand.from + demand.count, sales);
        flow::Supply<Sale> supply{.from = demand.from, .last = end == sales};
        for (std::uint64_t number = demand.from; number < end; ++number) {
          const auto time = flow::Timestamp::from_seconds(1'767'258'000) + 20s * static_cast<int>(number);
          supply.records.push_back({number % 2 == 0 ? "tea" : "cake", 2, time});
        }
        return supply;
      },
      [](const flow::Committed&) {},
  };
}

using PriceList = caf::typed_actor<caf::replies_to<Sale>::with<Charge>>;

PriceList::behavior_type price_list() {
  return {[](const Sale& sale) { return Charge{sale.product, sale.quantity * (sale.product == "tea" ? 250 : 400)}; }};
}

// Dynamically typed actors work as well.
caf::behavior ledger() {
  return {
      [](const Takings& takings) {
        std::cout << to_string(takings.minute) << ' ' << takings.product << ' ' << takings.cents << '\n';
      },
      [](const flow::JobEnded& end) { std::cout << end.failure.value_or("the books are closed") << '\n'; },
  };
}

}  // namespace

int main() try {
  caf::actor_system_config config;
  flow::configure_scheduler(config);
  caf::actor_system system(config);
  const caf::actor books = system.spawn(ledger);

  flow::Job job("takings");
  const auto sales = job.read(flow::from_actor<Sale>(system.spawn(till, 6)), flow::event_time(&Sale::time).in_order());
  flow::ask<Charge>(sales, system.spawn(price_list), {.max_in_flight = 100, .timeout = 10s})
      .key_by(&Charge::product)
      .window(flow::tumbling(1min))
      .aggregate(flow::sum(&Charge::cents))
      .map([](const auto& sum) { return Takings{sum.window_start, sum.key, sum.value}; })
      .write(flow::to_actor(books));

  // This returns at once. The system's destructor waits for the job, as it does for any actor.
  flow::start(system, job).notify(books);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
