#pragma once

#include <string>

namespace CLI {
class App;
}

namespace flow {

/// `-m`, which is also read from `FLOW_JOBMANAGER`.
void add_job_manager_flag(CLI::App& command, std::string& address);

/// `run`, `list`, `cancel`, `stop`, `savepoint`, `rescale`, `doctor` and `logs`.
void add_job_commands(CLI::App& app);

}  // namespace flow
