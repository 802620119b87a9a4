#include "actors/hosts/virtual_system.hpp"

#include "libflow/error.hpp"

namespace flow {
namespace {

constexpr std::size_t most_messages_in_an_instant = 20'000'000;

}  // namespace

VirtualSystem::Config::Config() {
  set("scheduler.policy", caf::atom("testing"));
  set("logger.inline-output", true);
}

VirtualSystem::VirtualSystem(Timestamp start, std::uint64_t seed, FileSystem& files, std::ostream& output)
    : scheduler_(static_cast<caf::scheduler::test_coordinator&>(system_.scheduler())),
      origin_(scheduler_.clock().now()),
      start_(start),
      random_(seed),
      host_{{*this, *this, files, output}, std::make_shared<InProcessNetwork>(), false} {}

VirtualSystem::~VirtualSystem() {
  scheduler_.run();
  scheduler_.clock().cancel_all();
}

void VirtualSystem::settle() {
  std::size_t budget = most_messages_in_an_instant;
  do {
    budget -= scheduler_.run(budget);
    if (budget == 0) {
      throw Error("the job never comes to rest in virtual time\n  Give an endless generator a rate(...).");
    }
  } while (scheduler_.advance_time(Duration(0)) > 0);
}

void VirtualSystem::advance(Duration span) {
  settle();
  const auto end = scheduler_.clock().now() + span;
  const auto& timers = scheduler_.clock().schedule();
  while (!timers.empty() && timers.begin()->first < end) {
    scheduler_.trigger_timeout();
    settle();
  }
  scheduler_.clock().current_time = end;
  settle();
}

}  // namespace flow
