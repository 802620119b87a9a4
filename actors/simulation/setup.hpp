#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "libflow/plan/program.hpp"
#include "libflow/simulation/dice.hpp"
#include "libflow/simulation/simulation.hpp"

namespace flow {

/// The most virtual time that each takes, as a rule.
struct Costs {
  /// One `Step` of a subtask.
  std::chrono::nanoseconds work{};
  std::chrono::nanoseconds other_message{};
  /// A message's way between two nodes.
  std::chrono::nanoseconds transit{};
};

/// How large a job is, going by a run at full speed.
struct Workload {
  std::uint64_t records = 0;
  std::chrono::nanoseconds duration{};
};

/// All that is settled before a run starts.
struct Setup {
  /// The job at the parallelism that it starts with, and at any with which it is submitted again.
  std::vector<std::shared_ptr<const Program>> programs;
  /// Of each TaskManager.
  std::vector<std::uint32_t> slots;
  Costs costs;
  /// About how many there will be.
  std::uint64_t checkpoints = 0;
  Duration checkpoint_interval{};
};

/// One TaskManager on which steps cost next to nothing.
Setup plain_setup(const Job& job, const SimulationOptions& simulation);
/// A cluster on which the input takes many batches and several checkpoints. `slowdown` stretches all its times.
Setup random_setup(const Job& job, const SimulationOptions& simulation, const Workload& workload, Dice& dice,
                   std::int64_t slowdown = 1);

std::string to_string(const Setup& setup);

}  // namespace flow
