#pragma once

namespace CLI {
class App;
}

namespace flow {

/// `cluster start`, `status` and `stop`.
void add_cluster_commands(CLI::App& app);

}  // namespace flow
