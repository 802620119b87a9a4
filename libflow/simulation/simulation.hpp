#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libflow/api/job.hpp"
#include "libflow/options.hpp"
#include "libflow/simulation/incident.hpp"

namespace flow {

struct SimulationOptions {
  std::uint64_t first_seed = 1;
  /// The job runs once for each.
  std::uint64_t seeds = 1;
  /// If there are any, these happen in place of the faults that the seed would pick. The cluster then has the
  /// TaskManagers that they name, and at least two, and the job is slowed down so that it lasts until all have begun.
  std::vector<Incident> script = {};
  /// The seed picks the parallelism and the batch size where these are 0.
  Options options = {};
  /// Where the input is. Null for this machine's files.
  FileSystem* files = nullptr;
};

struct SimulationReport {
  struct Finding {
    std::uint64_t seed = 0;
    /// The rows that differ, why the job failed, or that it hung.
    std::string text;
  };

  /// The simulation stops at the first.
  std::optional<Finding> finding;
  /// What happened under the last seed that ran.
  std::string timeline;
  /// The sinks that were replaced, and the outputs that were checked less than row by row.
  std::vector<std::string> notes;
  /// Whether every output was compared row by row.
  bool exact = true;

  std::uint64_t seeds = 0;
  /// How often each kind fired.
  std::map<std::string, std::uint64_t> faults;
  /// Of the crashes among those, how many were aimed at each step of a checkpoint, a commit or a restore.
  std::map<std::string, std::uint64_t> aimed_crashes;
  std::uint64_t checkpoints = 0;
  std::uint64_t restores = 0;
  /// Those that restored a checkpoint taken after some of the input and before the rest.
  std::uint64_t seeds_restored_in_mid_input = 0;

  bool passed() const { return !finding; }
};

/// Runs the job on a simulated cluster under faults, on the caller's thread and in virtual time, and compares what it
/// commits with what it commits without faults. It reads the real input and writes nothing real.
/// Throws an `Error` if the job cannot be simulated, or fails even without faults.
SimulationReport simulate(const Job& job, const SimulationOptions& options = {});

/// The counts, the notes and the verdict, without the timeline.
std::string to_string(const SimulationReport& report);

}  // namespace flow
