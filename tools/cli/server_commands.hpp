#pragma once

#include <cstdint>
#include <vector>

namespace CLI {
class App;
}

namespace flow {

/// `--web-port` and `--no-web`, which set `JobManagerSettings::web_ports`.
void add_web_flags(CLI::App& command, std::vector<std::uint16_t>& ports);

/// `jobmanager` and `taskmanager`.
void add_server_commands(CLI::App& app);

}  // namespace flow
