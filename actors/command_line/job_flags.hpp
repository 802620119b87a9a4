#pragma once

#include <string>
#include <variant>
#include <vector>

#include "libflow/api/main.hpp"

namespace flow {

inline constexpr int usage_exit_code = 2;

struct Invocation {
  std::string job_name;
  /// The job's own arguments that were given, without the engine's flags.
  std::vector<std::string> arguments;
  Options options;
  /// How many to simulate, or 0 for a real run.
  std::uint64_t seeds = 0;
  std::uint64_t first_seed = 1;
  /// A job that has a `--seed` of its own keeps that name.
  std::string seed_flag = "--seed";
  /// `HOST:PORT`, or empty to run here.
  std::string job_manager = {};
  bool detached = false;
  Duration longest_call = std::chrono::seconds(30);
  /// The whole command line.
  std::vector<std::string> words = {};
};

/// Sets the job's own variables too. After `--help` or a mistake, which it prints, it returns an exit code instead.
std::variant<Invocation, int> parse_job_flags(int argc, char** argv, const CommandLine& command_line);

}  // namespace flow
