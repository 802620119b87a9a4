#include "actors/user/scheduler_settings.hpp"

#include <caf/actor_system.hpp>
#include <caf/policy/profiled.hpp>
#include <caf/policy/work_stealing.hpp>
#include <caf/scheduler/coordinator.hpp>
#include <fmt/core.h>

#include "actors/hosts/home_thread_scheduler.hpp"
#include "actors/hosts/machine.hpp"
#include "libflow/error.hpp"

namespace flow {
namespace {

/// A busy subtask works for a millisecond on each message, so this many keep a thread for a quarter of a second.
constexpr std::size_t highest_fair_throughput = 256;

template <class Policy>
bool follows(const caf::scheduler::abstract_coordinator& scheduler) {
  return dynamic_cast<const caf::scheduler::coordinator<Policy>*>(&scheduler) != nullptr;
}

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(
      fmt::format("this actor system's scheduler would starve a job: {}\n"
                  "  Call flow::configure_scheduler(config) before making the system, or set scheduler.policy to "
                  "'sharing' and scheduler.max-throughput to 16.",
                  cause));
}

}  // namespace

void configure_scheduler(caf::actor_system_config& config, std::size_t threads) {
  use_home_thread_scheduler(config, threads > 0 ? threads : machine_resources().cores);
}

void require_fair_scheduler(caf::actor_system& system) {
  using Stealing = caf::policy::work_stealing;
  const caf::scheduler::abstract_coordinator& scheduler = system.scheduler();
  if (follows<Stealing>(scheduler) || follows<caf::policy::profiled<Stealing>>(scheduler)) {
    refuse("under work stealing, actors that message each other keep a thread to themselves");
  }
  if (scheduler.max_throughput() > highest_fair_throughput) {
    refuse(fmt::format("with scheduler.max-throughput above {}, a busy actor keeps its thread too long",
                       highest_fair_throughput));
  }
}

}  // namespace flow
