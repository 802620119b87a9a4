#include "actors/command_line/simulate_command.hpp"

#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include "libflow/simulation/simulation.hpp"

namespace flow {
namespace {

std::string quoted_for_shell(const std::string& word) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,:/@%").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string replay_command(const Invocation& invocation, std::uint64_t seed) {
  const std::vector<std::string>& words = invocation.words;
  const auto operands = std::ranges::find(words, "--");
  std::string command;
  for (auto word = words.begin(); word != operands; ++word) {
    if (*word == "--simulate" || *word == invocation.seed_flag) {
      ++word;
    } else if (!word->starts_with("--simulate=") && !word->starts_with(invocation.seed_flag + "=")) {
      command += quoted_for_shell(*word) + " ";
    }
  }
  command += fmt::format("--simulate 1 {} {}", invocation.seed_flag, seed);
  for (auto word = operands; word != words.end(); ++word) command += " " + quoted_for_shell(*word);
  return command;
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
