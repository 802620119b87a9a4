#include <cmath>

#include <fmt/core.h>

#include "actors/simulation/trial.hpp"
#include "libflow/simulation/stand_ins.hpp"

namespace flow {
namespace {

/// How hard the simulator tries to get a differing result without faults, before it blames the faults.
constexpr int second_opinions = 60;

void check_script(const std::vector<Incident>& script) {
  for (const auto& [at, mishap, node, peer, lasts] : script) {
    const bool between_two =
        mishap == Mishap::partition || mishap == Mishap::delay || mishap == Mishap::broken_connection;
    if (at.count() < 0 || lasts.count() < 0) throw Error("the times of an incident must not be negative");
    if (std::max(node, peer) > max_parallelism) throw Error("a script names a node beyond the highest parallelism");
    if (between_two && node == peer) throw Error("a fault of the network needs two different nodes");
    if (node == job_manager_node && (mishap == Mishap::worker_crash || mishap == Mishap::stalled_subtask)) {
      throw Error("the JobManager has no subtasks\n  TaskManagers count from 1.");
    }
  }
}

class Simulation {
 public:
  Simulation(const Job& job, const SimulationOptions& options)
      : job_(with_stand_ins(job)),
        options_(options),
        files_(options.files != nullptr ? *options.files : local_file_system()),
        reference_(run_reference()),
        expected_(reference_.output) {
    report_.notes = substitutions(job);
  }

  SimulationReport run() {
    for (std::uint64_t index = 0; index < options_.seeds && report_.passed(); ++index) {
      try_seed(options_.first_seed + index);
    }
    const std::vector<std::string> concessions = expected_.concessions();
    report_.exact = concessions.empty();
    report_.notes.insert(report_.notes.end(), concessions.begin(), concessions.end());
    return report_;
  }

 private:
  Outcome run_reference() const {
    Dice dice(0);
    Outcome outcome = run_uncounted(plain_setup(job_, options_), {}, dice);
    if (outcome.failure) throw Error("even without faults, " + *outcome.failure);
    return outcome;
  }

  void try_seed(std::uint64_t seed) {
    Dice dice(seed);
    const Setup setup = random_setup(job_, options_, reference_.workload, dice, slowdown_for_script(seed));
    const Ordeal ordeal{.random_faults = options_.script.empty(), .script = options_.script};
    const Outcome outcome = run_trial(job_, setup, ordeal, dice, files_, report_);
    report_.timeline = fmt::format("Seed {}\n{}", seed, outcome.timeline);
    if (auto fault = outcome.failure ? outcome.failure : judge(outcome, setup, dice)) {
      report_.finding = {seed, std::move(*fault)};
    }
  }

  /// The last incident falls into the first half of the job.
  std::int64_t slowdown_for_script(std::uint64_t seed) const {
    if (options_.script.empty()) return 1;
    const auto wanted = 2 * std::ranges::max(options_.script, {}, &Incident::at).at;
    for (std::int64_t slowdown = 1;;) {
      Dice dice(seed);
      const Setup setup = random_setup(job_, options_, reference_.workload, dice, slowdown);
      const auto duration = run_uncounted(setup, {}, dice).workload.duration;
      if (duration >= wanted) return slowdown;
      slowdown =
          std::llround(1.1 * static_cast<double>(slowdown) * (std::chrono::duration<double>(wanted) / duration)) + 1;
    }
  }

  /// A difference is a fault only if runs without faults do not show the like: on the same cluster and on others, and
  /// with as much time passing as the faults took.
  std::optional<std::string> judge(const Outcome& outcome, const Setup& setup, Dice& dice) {
    for (int opinion = 0; opinion < second_opinions && expected_.check(outcome.output); ++opinion) {
      const Setup calm_setup = opinion % 3 == 0 ? setup : random_setup(job_, options_, reference_.workload, dice);
      const Outcome calm = run_uncounted(calm_setup, {.pauses = outcome.workload.duration}, dice);
      if (!calm.failure && !calm.restarted) expected_.allow(calm.output);
    }
    return expected_.check(outcome.output);
  }

  Outcome run_uncounted(const Setup& setup, const Ordeal& ordeal, Dice& dice) const {
    SimulationReport unread;
    return run_trial(job_, setup, ordeal, dice, files_, unread);
  }

  Job job_;
  const SimulationOptions& options_;
  FileSystem& files_;
  Outcome reference_;
  Expectation expected_;
  SimulationReport report_;
};

}  // namespace

SimulationReport simulate(const Job& job, const SimulationOptions& options) {
  check_script(options.script);
  return Simulation(job, options).run();
}

}  // namespace flow
