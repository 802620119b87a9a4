#include "actors/cluster/servers.hpp"

#include <condition_variable>

#include <fmt/core.h>

#include "actors/cluster/cluster_node.hpp"
#include "actors/cluster/process_launcher.hpp"
#include "actors/dispatcher/dispatcher.hpp"
#include "actors/hosts/machine.hpp"
#include "actors/job_manager/job_manager.hpp"
#include "actors/task_manager/task_manager.hpp"
#include "actors/web/web_interface.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

/// Returns whether the stop has come.
bool wait_for(const std::stop_token& stop, Duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

void serve_until(const std::stop_token& stop, const ServerLog& log) {
  while (!wait_for(stop, 24h)) {
  }
  log("stopping");
}

/// A JobManager that is started at the same moment may be about to make it.
ClusterKey await_key(const std::stop_token& stop) {
  for (int tries = 0; tries < 40 && !std::filesystem::exists(key_file()); ++tries) wait_for(stop, 50ms);
  return read_key(key_file());
}

/// Returns this machine's address on the way there, or nothing after a stop. Throws if the JobManager has another key
/// or version: that is a mistake to report now, and not an outage to wait out.
std::optional<std::string> await_job_manager(const ClusterKey& key, const HostAndPort& place, const ServerLog& log,
                                             const std::stop_token& stop) {
  ClusterNode node(key, 1);
  node.network().route(job_manager_address, place);
  for (bool first = true; !stop.stop_requested(); first = false) {
    try {
      Descriptor socket = connect_to(place, steady_now() + longest_handshake);
      std::string own_host = own_end(socket).host;
      node.network().join(std::move(socket), Side::dials, job_manager_address);
      return own_host;
    } catch (const Outage& outage) {
      if (first) log(std::string("waiting for the JobManager: ") + outage.what());
      wait_for(stop, 50ms);
    }
  }
  return std::nullopt;
}

bool is_loopback(const std::string& host) { return host.starts_with("127.") || host == "::1" || host == "localhost"; }

}  // namespace

void run_job_manager(const JobManagerSettings& settings, const ServerLog& log, const std::stop_token& stop) {
  if (make_key_if_missing(key_file())) log("made the cluster key " + key_file().string());
  Descriptor listener = listen_at(settings.bound);
  const Address address = to_string(own_end(listener));

  ClusterNode node(read_key(key_file()), 2, log);
  const auto patience = static_cast<int>(settings.heartbeat_timeout / heartbeat_interval);
  const auto job_manager = node.adopt(spawn_job_manager(node.system(), node.host(), job_manager_address, patience));
  node.adopt(spawn_dispatcher(node.system(), node.host(), job_manager, settings.state_dir));
  std::optional<WebInterface> web;
  if (!settings.web_ports.empty())
    web.emplace(JobControl(node.system(), node.host().network), settings.web_ports, settings.on_web_link).serve();
  node.network().listen(std::move(listener));
  log(fmt::format("the JobManager is listening at {}, and keeps its jobs in {}", address, settings.state_dir.string()));
  serve_until(stop, log);
}

void run_task_manager(const TaskManagerSettings& settings, const ServerLog& log, const std::stop_token& stop) {
  // Better now than with the first job.
  listen_at({settings.workers.bound_host, 0});
  const HostAndPort job_manager = parse_address(settings.job_manager);
  const ClusterKey key = await_key(stop);
  Resources resources = machine_resources();
  resources.network_bits_per_second = network_speed();
  if (settings.slots > 0) resources.slots = settings.slots;

  ClusterNode node(key, 1, log);
  node.network().route(job_manager_address, job_manager);
  const std::optional<std::string> own_host = await_job_manager(key, job_manager, log, stop);
  if (!own_host) return;
  WorkerPlace place = settings.workers;
  if (place.advertised_host.empty()) place.advertised_host = *own_host;
  if (is_loopback(place.bound_host) && !is_loopback(*own_host))
    log("warning: other machines cannot reach this one's workers\n  Give --bind " + *own_host + ".");

  const Address address = fmt::format("{}/{:06x}", place.advertised_host, node.host().environment.random.next() >> 40);
  const auto launcher = process_launcher(node, {key, address, place}, settings.cache_dir);
  node.adopt(spawn_task_manager(node.system(), node.host(), {address, job_manager_address, resources, launcher}));
  serve_until(stop, log);
}

}  // namespace flow
