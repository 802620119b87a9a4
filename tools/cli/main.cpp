// The `flow` command.

#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "actors/transport/codec.hpp"
#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/checkpoint/stored_file.hpp"
#include "tools/cli/advise_command.hpp"
#include "tools/cli/cluster_commands.hpp"
#include "tools/cli/inspect.hpp"
#include "tools/cli/job_commands.hpp"
#include "tools/cli/new_command.hpp"
#include "tools/cli/server_commands.hpp"
#include "tools/cli/sql/sql_command.hpp"

namespace {

void inspect(const std::string& path) {
  flow::FileSystem& files = flow::local_file_system();
  const flow::Checkpoint checkpoint = flow::read_checkpoint(files, path);
  std::cout << flow::describe_checkpoint(checkpoint);
  for (const flow::OperatorState& saved : checkpoint.operators) {
    for (const flow::TaskState& state : saved.subtasks) {
      if (!state.keyed_file.empty()) flow::read_stored_file(files, checkpoint.folder + "/" + state.keyed_file);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1 && std::string_view(argv[1]) == "sql") return flow::sql::sql_command(argc, argv);
  CLI::App app("Runs flow's clusters, and works with jobs and what they store.", "flow");
  app.require_subcommand(1);
  app.set_version_flag("--version", "flow " FLOW_VERSION ", protocol " + flow::protocol_version());
  app.add_subcommand("sql", "Run Flink SQL: a script, or an interactive shell");

  flow::add_new_command(app);
  flow::add_advise_command(app);
  flow::add_job_commands(app);
  flow::add_cluster_commands(app);
  flow::add_server_commands(app);

  std::string path;
  CLI::App* command = app.add_subcommand("inspect", "List what a checkpoint or a savepoint holds, and check its files");
  command->add_option("PATH", path, "Its folder")->required();
  command->footer("Example: flow inspect backups/savepoint-3f9c0a-12");
  command->callback([&] { inspect(path); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
