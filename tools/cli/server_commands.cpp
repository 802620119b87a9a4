#include "tools/cli/server_commands.hpp"

#include <fstream>
#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "actors/cluster/servers.hpp"
#include "actors/command_line/interruption.hpp"
#include "actors/storage/log_file.hpp"
#include "actors/storage/user_folders.hpp"
#include "actors/web/link_line.hpp"
#include "libflow/time/duration_text.hpp"
#include "tools/cli/job_commands.hpp"
#include "tools/cli/pid_file.hpp"

namespace flow {
namespace {

constexpr std::uint32_t most_slots = 4096;

/// The flags that both servers have. Each has an `App` of its own, since only that can read a config file.
class ServerCommand {
 public:
  explicit ServerCommand(const CLI::App& listed)
      : app_(listed.get_description(), "flow " + listed.get_name()), words_(listed.remaining_for_passthrough()) {
    app_.set_config("--config", "", "Read flags from a file, with a line such as `bind = \"0.0.0.0\"` for each");
    app_.allow_config_extras(CLI::config_extras_mode::error);
    app_.add_option("--log-file", log_file_, "Log there, and keep only the newest part (default: standard error)")
        ->type_name("FILE");
    app_.add_option("--pid-file", pid_file_, "Keep the process id there")->type_name("FILE");
  }

  CLI::App* operator->() { return &app_; }
  CLI::App& operator*() { return app_; }

  void serve(const std::function<void(const ServerLog&, const std::stop_token&)>& run) {
    try {
      app_.parse(words_);
    } catch (const CLI::ParseError& error) {
      throw CLI::RuntimeError(app_.exit(error));
    }
    if (!log_file_.empty() && !std::ofstream(log_file_, std::ios::app)) throw Error("cannot write to " + log_file_);
    const Interruption interruption;
    const Descriptor pid = pid_file_.empty() ? Descriptor() : hold_pid_file(pid_file_);
    run([this](const std::string& text) { log(text); }, interruption.token());
  }

 private:
  void log(const std::string& text) const {
    if (!log_file_.empty()) return LogFile(log_file_).append(log_line(text));
    std::cerr << log_line(text);
  }

  CLI::App app_;
  std::vector<std::string> words_;
  std::string log_file_;
  std::string pid_file_;
};

void job_manager(const CLI::App& listed) {
  JobManagerSettings settings;
  settings.on_web_link = [](const std::string& link) { std::cerr << web_link_line(link); };
  std::string heartbeat_timeout = to_string(settings.heartbeat_timeout);
  ServerCommand command(listed);
  command->footer("Example: flow jobmanager --bind 0.0.0.0 --state-dir /var/lib/flow");
  command->add_option("--bind", settings.bound.host, "The address to listen at")->capture_default_str();
  command->add_option("--port", settings.bound.port, "0 picks a free one")->capture_default_str()->type_name("N");
  add_web_flags(*command, settings.web_ports);
  command->add_option("--state-dir", settings.state_dir, "Where it keeps jobs (default: in ~/.local/state/flow)")
      ->type_name("DIR");
  command->add_option("--heartbeat-timeout", heartbeat_timeout, "A TaskManager that is silent for longer is given up")
      ->capture_default_str()
      ->type_name("DURATION");
  command.serve([&](const ServerLog& log, const std::stop_token& stop) {
    settings.heartbeat_timeout =
        require_at_least(2 * heartbeat_interval, parse_duration(heartbeat_timeout), "the heartbeat timeout");
    if (settings.state_dir.empty()) settings.state_dir = user_state_folder(settings.bound.port);
    run_job_manager(settings, log, stop);
  });
}

void task_manager(const CLI::App& listed) {
  TaskManagerSettings settings;
  WorkerPlace& workers = settings.workers;
  std::string advertised;
  std::pair<std::uint16_t, std::uint16_t> ports;
  ServerCommand command(listed);
  command->footer("Example: flow taskmanager -m head:6123 --bind 10.0.0.2 --slots 8");
  add_job_manager_flag(*command, settings.job_manager);
  command->add_option("--slots", settings.slots, "Default: one for each core")->check(CLI::Range(1U, most_slots));
  command->add_option("--bind", workers.bound_host, "The address at which its workers listen")->capture_default_str();
  command->add_option("--advertise", advertised,
                      "How other machines reach them (default: the bound address; for 0.0.0.0, the one that leads to "
                      "the JobManager)");
  command->add_option("--worker-ports", ports, "One is needed for each running job (default: any that is free)")
      ->delimiter('-')
      ->type_name("FIRST-LAST");
  command->add_option("--cache-dir", settings.cache_dir, "Where it keeps executables (default: in ~/.cache/flow)")
      ->type_name("DIR");
  command.serve([&](const ServerLog& log, const std::stop_token& stop) {
    const bool binds_all = workers.bound_host == "0.0.0.0" || workers.bound_host == "::";
    workers.advertised_host = advertised.empty() && !binds_all ? workers.bound_host : advertised;
    if (ports.first > ports.second) throw Error("--worker-ports takes the lower port first");
    std::tie(workers.first_port, workers.last_port) = ports;
    if (settings.cache_dir.empty()) settings.cache_dir = user_cache_folder() / "executables";
    run_task_manager(settings, log, stop);
  });
}

void add_server(CLI::App& app, const std::string& name, const std::string& help, void (*run)(const CLI::App&)) {
  CLI::App* listed = app.add_subcommand(name, help)->prefix_command();
  listed->set_help_flag();
  listed->callback([listed, run] { run(*listed); });
}

}  // namespace

void add_web_flags(CLI::App& command, std::vector<std::uint16_t>& ports) {
  const auto choose = [&ports](std::uint16_t port) { ports = {port}; };
  CLI::Option* port = command.add_option_function<std::uint16_t>(
      "--web-port", choose, "The dashboard's, on loopback. 0 picks a free one (default: 8081 if that is free)");
  const auto turn_off = [&ports] { ports.clear(); };
  command.add_flag_callback("--no-web", turn_off, "Serve no dashboard, REST API or metrics")
      ->excludes(port->type_name("N"));
}

void add_server_commands(CLI::App& app) {
  add_server(app, "jobmanager", "Run a cluster's JobManager, in the foreground", job_manager);
  add_server(app, "taskmanager", "Offer this machine to a cluster, in the foreground", task_manager);
}

}  // namespace flow
