#include "tools/cli/cluster_commands.hpp"

#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <thread>

#include <CLI/App.hpp>
#include <fmt/core.h>

#include "actors/cluster/child_process.hpp"
#include "actors/cluster/remote_control.hpp"
#include "actors/cluster/servers.hpp"
#include "actors/storage/log_file.hpp"
#include "actors/storage/user_folders.hpp"
#include "actors/transport/sockets.hpp"
#include "actors/web/link_line.hpp"
#include "tools/cli/job_commands.hpp"
#include "tools/cli/pid_file.hpp"
#include "tools/cli/server_commands.hpp"

namespace flow {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct LocalCluster {
  std::string job_manager;
  std::uint16_t port = 0;
  std::string state_dir;
  std::vector<std::uint16_t> web_ports = JobManagerSettings().web_ports;
  std::uint32_t task_managers = 2;
  std::uint32_t slots = std::max(std::thread::hardware_concurrency(), 1U);

  HostAndPort place() const { return port == 0 ? parse_address(job_manager) : HostAndPort{"localhost", port}; }
  /// For the servers' logs and process ids, and by default the JobManager's state.
  fs::path folder() const { return user_state_folder(place().port); }
};

bool comes_true(const std::function<bool()>& condition) {
  const Deadline deadline = steady_now() + 20s;
  for (; !condition(); std::this_thread::sleep_for(20ms)) {
    if (steady_now() > deadline) return false;
  }
  return true;
}

std::vector<fs::path> running_servers(const LocalCluster& cluster) {
  std::vector<fs::path> pid_files;
  std::error_code no_folder;
  for (const fs::path& file : fs::directory_iterator(cluster.folder(), no_folder)) {
    if (file.extension() == ".pid" && holder_of(file)) pid_files.push_back(file);
  }
  return pid_files;
}

/// Of a JobManager that `start` has started, whose standard error is a file that only this user can read.
void show_web_link(const LocalCluster& cluster) {
  if (cluster.place().host != "localhost" && cluster.place().host != "127.0.0.1") return;
  if (!holder_of(cluster.folder() / "jobmanager.pid")) return;
  const std::string log = LogFile(cluster.folder() / "jobmanager.log").read();
  if (const std::size_t line = log.find(web_link_lead); line != std::string::npos)
    std::cerr << log.substr(line, log.find('\n', line) - line) << '\n';
}

void show_status(const LocalCluster& cluster) {
  RemoteControl remote(to_string(cluster.place()));
  const auto running = std::ranges::count_if(remote.jobs(), [](auto& job) { return !is_terminal(job.latest.status); });
  std::cout << fmt::format("The JobManager at {} is running {} job{}.\n", to_string(cluster.place()), running,
                           running == 1 ? "" : "s");
  constexpr auto row = "{:<24}  {:>5}  {:>4}  {:>5}  {:>10}  {:>10}  {:>12}\n";
  std::cout << fmt::format(row, "TASKMANAGER", "SLOTS", "FREE", "CORES", "MEMORY", "FREE DISK", "NETWORK");
  for (const auto& [address, has, free_slots] : remote.task_managers()) {
    const std::uint64_t megabits = has.network_bits_per_second / 1'000'000;
    std::cout << fmt::format(row, address, has.slots, free_slots, has.cores,
                             fmt::format("{} MiB", has.memory_bytes >> 20), fmt::format("{} GiB", has.disk_bytes >> 30),
                             megabits == 0 ? "unknown" : fmt::format("{} Mbit/s", megabits));
  }
  show_web_link(cluster);
}

void stop_server(const fs::path& pid_file) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (const auto process = holder_of(pid_file)) ::kill(*process, signal);
    if (comes_true([&] { return !holder_of(pid_file); })) return;
  }
}

/// The JobManager first, or it would take the others' end for a failure.
void stop_servers(const LocalCluster& cluster) {
  stop_server(cluster.folder() / "jobmanager.pid");
  std::ranges::for_each(running_servers(cluster), stop_server);
}

void stop(const LocalCluster& cluster) {
  const bool was_running = !running_servers(cluster).empty();
  stop_servers(cluster);
  std::cerr << (was_running ? "The cluster has stopped. Jobs that were running go on when it is started again.\n"
                            : "No cluster that `flow cluster start` has started is running at that port.\n");
}

/// Returns once the JobManager has that many TaskManagers.
void start_server(const LocalCluster& cluster, const std::string& name, std::vector<std::string> words,
                  std::size_t task_managers) {
  const fs::path log = cluster.folder() / (name + ".log");
  LogFile(log).remove();
  const Descriptor output(check_call(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), log));
  const std::string self = fs::read_symlink("/proc/self/exe");
  const fs::path pid_file = cluster.folder() / (name + ".pid");
  words.insert(words.begin(), self);
  words.insert(words.end(), {"--log-file", log, "--pid-file", pid_file});
  const pid_t process =
      start_process({.file = self, .words = words, .descriptors = {output.get(), output.get()}, .dependent = false});

  bool has_ended = false;
  const auto is_up = [&] {
    has_ended = reap_process(process).has_value();
    if (has_ended) return true;
    // Until then, whatever has the port is not ours.
    if (task_managers == 0) return LogFile(log).read().contains("is listening at");
    return RemoteControl(to_string(cluster.place())).task_managers().size() >= task_managers;
  };
  if (comes_true(is_up) && !has_ended) return;
  stop_servers(cluster);
  throw Error(fmt::format("the {} did not start. Its log says:\n{}", name, LogFile(log).read()));
}

void start(const LocalCluster& cluster) {
  if (!running_servers(cluster).empty())
    throw Error(
        "servers of a cluster are already running at that port\n  End them with `flow cluster stop`, or choose another "
        "--port.");
  create_private_folder(cluster.folder());
  const std::string state_dir = cluster.state_dir.empty() ? cluster.folder().string() : cluster.state_dir;
  std::vector<std::string> words = {"jobmanager", "--port", std::to_string(cluster.place().port), "--state-dir",
                                    state_dir};
  if (cluster.web_ports.empty()) words.emplace_back("--no-web");
  if (cluster.web_ports.size() == 1) words.push_back("--web-port=" + std::to_string(cluster.web_ports.front()));
  start_server(cluster, "jobmanager", words, 0);
  for (std::uint32_t number = 1; number <= cluster.task_managers; ++number) {
    start_server(cluster, fmt::format("taskmanager-{}", number),
                 {"taskmanager", "-m", to_string(cluster.place()), "--slots", std::to_string(cluster.slots)}, number);
  }
  show_status(cluster);
  std::cout << "Its logs are in " << cluster.folder().string() << ".\n";
}

}  // namespace

void add_cluster_commands(CLI::App& app) {
  const auto cluster = std::make_shared<LocalCluster>();
  CLI::App* group = app.add_subcommand("cluster", "Start or stop a cluster on this machine, or show any cluster");
  group->require_subcommand(1)->footer("Example: flow cluster start");
  const auto add = [&](const std::string& name, const std::string& help, void (*act)(const LocalCluster&)) {
    CLI::App* command = group->add_subcommand(name, help)->callback([cluster, act] { act(*cluster); });
    command->footer("Example: flow cluster " + name + " --port 7000");
    add_job_manager_flag(*command, cluster->job_manager);
    command->add_option("--port", cluster->port, "Short for -m localhost:N")->type_name("N");
    return command;
  };
  CLI::App* command = add("start", "Start a JobManager and TaskManagers in the background", start);
  command->add_option("-n,--taskmanagers", cluster->task_managers, "How many")->capture_default_str();
  command->add_option("--slots", cluster->slots, "Of each")->capture_default_str();
  command->add_option("--state-dir", cluster->state_dir, "Where the JobManager keeps jobs")->type_name("DIR");
  add_web_flags(*command, cluster->web_ports);
  add("status", "Show the TaskManagers, their slots, and the dashboard's link", show_status);
  add("stop", "Stop what `flow cluster start` has started", stop);
}

}  // namespace flow
