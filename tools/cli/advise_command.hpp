#pragma once

namespace CLI {
class App;
}

namespace flow {

void add_advise_command(CLI::App& app);

}  // namespace flow
