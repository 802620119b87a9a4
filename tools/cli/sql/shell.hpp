#pragma once

#include "tools/cli/sql/script_runner.hpp"

namespace flow::sql {

/// Runs what is typed at the terminal, until QUIT or Ctrl-D. A mistake is shown, and the session goes on.
int run_shell(ScriptRunner& runner);

}  // namespace flow::sql
