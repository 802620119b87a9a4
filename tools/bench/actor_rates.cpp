// Prints the records a second between a job and actors that do no work, at parallelism 1.

#include <numeric>
#include <queue>

#include <caf/all.hpp>
#include <flow/actors.hpp>
#include <fmt/core.h>

namespace {

using namespace std::chrono_literals;
using Number = std::int64_t;

constexpr Number many = 200'000'000;
/// For the jobs that send a message for each record.
constexpr Number few = 2'000'000;

flow::Feeder<Number>::behavior_type counter() {
  return {
      [](const flow::Demand& demand) {
        const std::uint64_t count = std::min<std::uint64_t>(demand.count, many - demand.from);
        flow::Supply<Number> supply{demand.from, std::vector<Number>(count), demand.from + count == many};
        std::ranges::iota(supply.records, demand.from);
        return supply;
      },
      [](const flow::Committed&) {},
  };
}

caf::behavior receiver() {
  return {[](Number) {}, [](const std::vector<Number>&) {}};
}

caf::behavior echo() {
  return {[](Number number) { return number; }};
}

caf::behavior slow_echo(caf::stateful_actor<std::queue<caf::response_promise>>* self) {
  using Due = caf::timeout_atom;
  return {[self](Number number) {
            self->state.push(self->make_response_promise());
            self->delayed_send(self, 5ms, Due::value, number);
          },
          [self](Due, Number number) {
            self->state.front().deliver(number);
            self->state.pop();
          }};
}

void count_answers_in_windows(flow::Job& job, const caf::actor& oracle, Number records) {
  const auto time = [](Number number) { return flow::Timestamp::from_millis(number); };
  flow::ask<Number>(job.read(flow::range(0, records), flow::event_time(time).in_order()), oracle)
      .key_by([](Number number) { return number % 10; })
      .window(flow::tumbling(1s))
      .aggregate(flow::count())
      .write(flow::discard());
}

}  // namespace

int main() try {
  caf::actor_system_config config;
  flow::configure_scheduler(config);
  caf::actor_system system(config);
  const auto measure = [&](std::string_view name, const std::function<void(flow::Job&)>& build) {
    flow::Job job;
    build(job);
    const flow::Summary summary = flow::start(system, job, {.parallelism = 1}).wait();
    fmt::print("{:<20}{:>12.0f}\n", name, static_cast<double>(summary.read) / summary.elapsed.count());
  };

  measure("from_actor",
          [&](flow::Job& job) { job.read(flow::from_actor<Number>(system.spawn(counter))).write(flow::discard()); });
  measure("batches_to_actor", [&](flow::Job& job) {
    job.read(flow::range(0, many)).write(flow::batches_to_actor(system.spawn(receiver)));
  });
  measure("to_actor",
          [&](flow::Job& job) { job.read(flow::range(0, few)).write(flow::to_actor(system.spawn(receiver))); });
  measure("ask", [&](flow::Job& job) {
    flow::ask<Number>(job.read(flow::range(0, few)), system.spawn(echo)).write(flow::discard());
  });
  measure("ask, window", [&](flow::Job& job) { count_answers_in_windows(job, system.spawn(echo), few); });
  measure("slow ask, window",
          [&](flow::Job& job) { count_answers_in_windows(job, system.spawn(slow_echo), few / 40); });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
