#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "actors/simulation/setup.hpp"
#include "libflow/simulation/expectation.hpp"

namespace flow {

/// What a run has to endure.
struct Ordeal {
  bool random_faults = false;
  std::vector<Incident> script = {};
  /// If above 0, the whole cluster stands still for this long now and then.
  std::chrono::nanoseconds pauses{};
};

struct Outcome {
  /// Why the job did not finish.
  std::optional<std::string> failure;
  CommittedOutput output;
  Workload workload;
  /// Whether the job was deployed more than once.
  bool restarted = false;
  std::string timeline;
};

/// Runs the job once, on a cluster of its own, and adds what happens to the counts of `tally`.
Outcome run_trial(const Job& job, const Setup& setup, const Ordeal& ordeal, Dice& dice, FileSystem& real_files,
                  SimulationReport& tally);

}  // namespace flow
