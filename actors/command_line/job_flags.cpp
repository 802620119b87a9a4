#include "actors/command_line/job_flags.hpp"

#include <filesystem>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "actors/command_line/parsed_option.hpp"
#include "actors/transport/sockets.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

void add_engine_flags(CLI::App& app, Options& options) {
  app.option_defaults()->group("Engine options");
  app.add_option("-p,--parallelism", options.parallelism,
                 "Subtasks of each operator (default: " +
                     (options.parallelism == 0 ? "one for each core" : std::to_string(options.parallelism)) + ")")
      ->check(CLI::Range(1U, max_parallelism).description(""))
      ->type_name("N");
  app.add_flag("--batch", options.batch, "Take the input as one batch, so that nothing is late");
  add_parsed(app, "--time-zone", options.time_zone, TimeZone::named,
             "How times without a zone are read, and all are written (default: " + options.time_zone.name() + ")")
      ->type_name("ZONE");
  add_parsed(app, "--on-bad-record", options.on_bad_record, parse_on_bad_record,
             "Stop at a row that cannot be read, or keep it aside and go on")
      ->type_name("stop|reject");
  auto* overwrite = app.add_flag_callback(
      "--overwrite", [&options] { options.if_output_exists = IfOutputExists::overwrite; },
      "Replace what an earlier run wrote to the output folders");
  app.add_flag_callback(
         "--append", [&options] { options.if_output_exists = IfOutputExists::append; }, "Add to it")
      ->excludes(overwrite);
  app.add_option("--state-dir", options.state_dir, "Where the job keeps its state (default: " + options.state_dir + ")")
      ->type_name("DIR");
  add_parsed(app, "--checkpoint-interval", options.checkpoint_interval, parse_duration,
             "Between checkpoints, or 0s for none (default: " + to_string(options.checkpoint_interval) + ")")
      ->type_name("DURATION");
  auto* fresh = app.add_flag("--fresh", options.fresh, "Start over, rather than resume an unfinished run");
  app.add_option("-s,--from-savepoint", options.from_savepoint, "Start from a savepoint or a checkpoint")
      ->type_name("PATH")
      ->excludes(fresh);
}

/// An unset shell variable gives an empty argument, and `output + "/totals"` would then be in the root folder.
std::string refuse_empty(const std::string& text) { return text.empty() ? "must not be empty" : ""; }

void add_simulation_flags(CLI::App& app, Invocation& invocation) {
  auto* simulate = app.add_option("--simulate", invocation.seeds,
                                  "Write nothing, and test the job under faults with this many seeds")
                       ->check(CLI::Range(1, 1'000'000'000).description(""))
                       ->type_name("N");
  if (app.get_option_no_throw(invocation.seed_flag) != nullptr) invocation.seed_flag = "--simulation-seed";
  app.add_option(invocation.seed_flag, invocation.first_seed, "The first of those seeds (default: 1)")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("S")
      ->needs(simulate);
}

void add_cluster_flags(CLI::App& app, Invocation& invocation) {
  app.option_defaults()->group("Cluster options");
  const auto checked = [](const std::string& text) { return to_string(parse_address(text)); };
  auto* cluster = add_parsed(app, "-m,--jobmanager", invocation.job_manager, checked,
                             "Run on that cluster, by default at parallelism 1")
                      ->type_name("HOST:PORT")
                      ->excludes("--simulate");
  app.add_flag("--detached", invocation.detached, "Print the job's id, and leave it running")->needs(cluster);
  add_parsed(app, "--longest-call", invocation.longest_call, parse_duration,
             "A call of the job's code that takes longer counts as an endless loop (default: " +
                 to_string(invocation.longest_call) + ")")
      ->type_name("DURATION");
}

void add_web_flags(CLI::App& app, Invocation& invocation) {
  app.option_defaults()->group("Dashboard options");
  const auto serve_at = [&invocation](std::uint16_t port) {
    if (!invocation.job_manager.empty())
      throw CLI::ValidationError(
          "--web is for a job that runs here. On a cluster the JobManager serves the dashboard, "
          "and prints its link as it starts; `flow cluster status` repeats that of a local one.");
    invocation.options.web_port = port;
  };
  app.add_flag_callback(
         "--web", [serve_at] { serve_at(0); },
         "Serve the dashboard, the REST API and metrics on loopback, and print the link")
      ->excludes("--simulate");
  app.add_option_function<std::uint16_t>("--web-port", serve_at, "The same, on this port (default: a free one)")
      ->type_name("N")
      ->excludes("--simulate");
}

CLI::Option* add_own(CLI::App& app, const Argument& argument) {
  const bool positional = !argument.name.starts_with('-');
  const auto add = [&]<class Value>(Value* variable) {
    if constexpr (std::same_as<Value, bool>) {
      return app.add_flag(argument.name, *variable, argument.help);
    } else if constexpr (std::same_as<Value, Duration>) {
      auto* option = add_parsed(app, argument.name, *variable, parse_duration, argument.help)->type_name("DURATION");
      return positional ? option : option->default_str(to_string(*variable));
    } else {
      auto* option = app.add_option(argument.name, *variable, argument.help);
      if constexpr (std::is_unsigned_v<Value>) option->check(CLI::NonNegativeNumber.description(""));
      if (positional) option->check(refuse_empty);
      return positional ? option->type_name("") : option->capture_default_str();
    }
  };
  return std::visit(add, argument.variable)->required(positional);
}

}  // namespace

std::variant<Invocation, int> parse_job_flags(int argc, char** argv, const CommandLine& command_line) {
  Invocation invocation{std::filesystem::path(argv[0]).filename(), {}, command_line.defaults};
  CLI::App app(command_line.about, invocation.job_name);
  std::vector<const CLI::Option*> own;
  try {
    for (const Argument& argument : command_line.arguments) own.push_back(add_own(app, argument));
    add_engine_flags(app, invocation.options);
    add_simulation_flags(app, invocation);
    add_cluster_flags(app, invocation);
    add_web_flags(app, invocation);
    app.parse(argc, argv);
  } catch (const CLI::Error& error) {
    return app.exit(error) == 0 ? 0 : usage_exit_code;
  }
  for (const CLI::Option* option : own) {
    for (const std::string& value : option->results()) invocation.arguments.push_back(option->get_name() + "=" + value);
  }
  invocation.words.assign(argv, argv + argc);
  return invocation;
}

}  // namespace flow
