#include "actors/simulation/setup.hpp"

#include <fmt/format.h>

#include "libflow/plan/scaling.hpp"
#include "libflow/simulation/stand_ins.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t highest_parallelism = 4;
constexpr NodeId most_task_managers = 4;
constexpr std::uint64_t largest_batch = 4096;
/// A step takes several batches, and on average half of its most.
constexpr std::int64_t batches_per_unit_of_work = 6;

std::uint32_t slots_needed(const Setup& setup) {
  std::uint32_t slots = 0;
  for (const auto& program : setup.programs) slots = std::max(slots, slots_needed(program->graph));
  return slots;
}

NodeId task_managers_in(const std::vector<Incident>& script) {
  NodeId count = 2;
  for (const Incident& incident : script) count = std::max({count, incident.node, incident.peer});
  return count;
}

/// Submissions take turns with these.
std::vector<std::uint32_t> pick_parallelisms(const SimulationOptions& simulation, NodeId task_managers, Dice& dice) {
  if (simulation.options.parallelism != 0) return {simulation.options.parallelism};
  if (std::ranges::contains(simulation.script, Mishap::savepoint, &Incident::mishap))
    return {task_managers, task_managers + 1};
  if (!simulation.script.empty()) return {task_managers};
  const std::uint32_t first = dice.between(0U, highest_parallelism - 1);
  return {1 + first, 1 + (first + dice.between(1U, highest_parallelism - 1)) % highest_parallelism};
}

/// Spare slots let a job restart elsewhere while a node that was given up still runs.
std::vector<std::uint32_t> deal_slots(std::uint32_t needed, NodeId task_managers, Dice& dice) {
  const std::uint32_t total = std::max(needed, task_managers) + dice.between(0U, 2U) * needed;
  std::vector<std::uint32_t> slots(task_managers, total / task_managers);
  for (std::uint32_t index = 0; index < total % task_managers; ++index) ++slots[index];
  return slots;
}

}  // namespace

Setup plain_setup(const Job& job, const SimulationOptions& simulation) {
  Options options = simulation.options;
  options.parallelism = std::max(options.parallelism, 1U);
  Setup setup{.programs = {compile_for_simulation(job, options)},
              .slots = {},
              .costs = {.work = 10us, .other_message = 1us, .transit = 1us},
              .checkpoint_interval = 5s};
  setup.slots = {slots_needed(setup)};
  return setup;
}

Setup random_setup(const Job& job, const SimulationOptions& simulation, const Workload& workload, Dice& dice,
                   std::int64_t slowdown) {
  const bool scripted = !simulation.script.empty();
  const NodeId task_managers = scripted ? task_managers_in(simulation.script) : dice.between(1U, most_task_managers);
  Setup setup;

  Options options = simulation.options;
  // A script's incidents do not wait for progress, so its checkpoints must come early and be quick.
  const std::uint64_t density = scripted ? 4 : 1;
  const std::uint64_t batch =
      std::clamp<std::uint64_t>(workload.records / dice.scale(64, 255) / density, 1, largest_batch);
  if (options.batch_size == 0) options.batch_size = dice.one_in(20) && !scripted ? largest_batch : batch;
  for (const std::uint32_t parallelism : pick_parallelisms(simulation, task_managers, dice)) {
    options.parallelism = parallelism;
    setup.programs.push_back(compile_for_simulation(job, options));
  }
  // In a script every TaskManager has work, so that each incident matters.
  setup.slots = scripted ? std::vector(task_managers, (slots_needed(setup) + task_managers - 1) / task_managers)
                         : deal_slots(slots_needed(setup), task_managers, dice);

  const std::chrono::nanoseconds work = dice.scale(2ms, 64ms);
  setup.costs = {work * slowdown, dice.scale(work / 2000, work / 100), dice.scale(work / 100, work / 4)};
  const auto batches = static_cast<std::int64_t>(workload.records / options.batch_size);
  const auto duration = std::max(workload.duration, setup.costs.work * batches / batches_per_unit_of_work);
  setup.checkpoints = density * dice.between(6U, 12U);
  setup.checkpoint_interval = std::chrono::ceil<Duration>(duration / static_cast<std::int64_t>(setup.checkpoints));
  return setup;
}

std::string to_string(const Setup& setup) {
  return fmt::format("TaskManagers with {} slots, batches of {}, a checkpoint every {} ms", fmt::join(setup.slots, "+"),
                     setup.programs.front()->options.batch_size, setup.checkpoint_interval.count());
}

}  // namespace flow
