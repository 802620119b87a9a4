#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "libflow/api/run.hpp"

namespace flow {

/// A job's own argument: `--name` is optional, and a name without dashes is required and positional.
/// The variable holds the default, and is set before the job is built. A `bool` makes a switch.
struct Argument {
  std::string name;
  std::variant<std::string*, bool*, int*, std::int64_t*, std::uint64_t*, double*, Duration*> variable;
  std::string help = {};
};

struct CommandLine {
  /// Heads `--help`.
  std::string about = {};
  std::vector<Argument> arguments = {};
  /// The options where the command line gives none.
  Options defaults = {};
  /// Called after the job has finished well.
  std::function<void(const Summary&)> on_finished = {};
};

/// A job's whole `main`: flags, a progress line, Ctrl-C and a closing summary.
/// Returns 0 if the job finished, 1 if it failed, 2 for a wrong command line, and 128 plus the signal if it was
/// stopped.
int main(int argc, char** argv, const CommandLine& command_line, const std::function<void(Job&)>& build);

inline int main(int argc, char** argv, const std::function<void(Job&)>& build) { return main(argc, argv, {}, build); }

}  // namespace flow
