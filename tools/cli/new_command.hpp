#pragma once

namespace CLI {
class App;
}

namespace flow {

/// `flow new`, which writes a starter project.
void add_new_command(CLI::App& app);

}  // namespace flow
