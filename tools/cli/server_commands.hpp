#pragma once

namespace CLI {
class App;
}

namespace flow {

/// `jobmanager` and `taskmanager`.
void add_server_commands(CLI::App& app);

}  // namespace flow
