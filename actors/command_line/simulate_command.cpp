#include "actors/command_line/simulate_command.hpp"

#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include "actors/command_line/shell_words.hpp"
#include "libflow/simulation/simulation.hpp"

namespace flow {
namespace {

std::string replay_command(const Invocation& invocation, std::uint64_t seed) {
  const std::vector<std::string>& words = invocation.words;
  const auto operands = std::ranges::find(words, "--");
  std::vector<std::string> command;
  for (auto word = words.begin(); word != operands; ++word) {
    if (*word == "--simulate" || *word == invocation.seed_flag) {
      ++word;
    } else if (!word->starts_with("--simulate=") && !word->starts_with(invocation.seed_flag + "=")) {
      command.push_back(*word);
    }
  }
  command.insert(command.end(), {"--simulate", "1", invocation.seed_flag, std::to_string(seed)});
  command.insert(command.end(), operands, words.end());
  return shown_as_command(command);
}

}  // namespace

int simulate_to_exit(const Job& job, const Invocation& invocation) {
  const Clock& clock = real_environment().clock;
  const auto started = clock.elapsed();
  const SimulationReport report =
      simulate(job, {.first_seed = invocation.first_seed, .seeds = invocation.seeds, .options = invocation.options});
  const std::chrono::duration<double> took = clock.elapsed() - started;

  if (invocation.seeds == 1) std::cout << report.timeline;
  std::cout << to_string(report) << std::flush;
  std::cerr << fmt::format("Simulated {} of {} seeds in {:.1f} s.\n", report.seeds, invocation.seeds, took.count());
  if (report.passed()) return 0;
  std::cerr << "To replay it and see its timeline:\n  " + replay_command(invocation, report.finding->seed) + "\n";
  return 1;
}

}  // namespace flow
