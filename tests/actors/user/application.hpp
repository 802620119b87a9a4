#pragma once

#include <numeric>
#include <sstream>

#include <caf/all.hpp>
#include <flow/actors.hpp>

#include "actors/hosts/virtual_system.hpp"
#include "tests/support/events.hpp"

namespace flow::test {

using Numbers = std::vector<std::int64_t>;

inline Numbers up_to(std::size_t end) {
  Numbers numbers(end);
  std::ranges::iota(numbers, 0);
  return numbers;
}

/// The requests that an actor has put off, for the test to answer.
template <class Request>
struct Desk {
  caf::behavior open(caf::event_based_actor* self) {
    return {
        [this, self](const Request& request) {
          requests.push_back(request);
          promises.push_back(self->make_response_promise());
        },
        [this](const Committed& news) { committed = news.before; },
    };
  }

  std::vector<Request> requests;
  std::vector<caf::response_promise> promises;
  std::optional<std::uint64_t> committed;
};

/// Supplies the numbers from 0 up to `count`.
inline Feeder<std::int64_t>::behavior_type counter(std::uint64_t count) {
  return {
      [count](const Demand& demand) {
        Supply<std::int64_t> supply{demand.from, Numbers(std::min<std::uint64_t>(demand.count, count - demand.from))};
        std::ranges::iota(supply.records, demand.from);
        supply.last = demand.from + supply.records.size() == count;
        return supply;
      },
      [](const Committed&) {},
  };
}

using Echo = caf::typed_actor<caf::replies_to<std::int64_t>::with<std::int64_t>>;

inline Echo::behavior_type echo() {
  return {[](std::int64_t number) { return number; }};
}

/// An application's actors, in a system of their own that runs only when the test says so.
struct Application {
  template <class Request>
  caf::actor clerk(Desk<Request>& desk) {
    return system.spawn([&desk](caf::event_based_actor* self) { return desk.open(self); });
  }

  std::size_t run_actors() { return static_cast<caf::scheduler::test_coordinator&>(system.scheduler()).run(); }

  /// No time passes, so a job that polled instead of being woken would stand still.
  void settle(TestRun& run) {
    run.settle();
    while (run_actors() > 0) run.settle();
  }

  std::ostringstream printed;
  VirtualSystem world{Timestamp(), 1, local_file_system(), printed};
  caf::actor_system& system = world.system();
};

}  // namespace flow::test
