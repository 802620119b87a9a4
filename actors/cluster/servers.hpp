#pragma once

// The two servers of a networked cluster. Each runs until `stop`, and throws an `Error` if it cannot start.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "actors/cluster/worker_brief.hpp"
#include "actors/transport/sockets.hpp"
#include "messages/cluster_messages.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Any thread may call it.
using ServerLog = std::function<void(const std::string&)>;

struct JobManagerSettings {
  HostAndPort bound{"127.0.0.1", default_port};
  /// The dashboard takes the first that is free, where 0 means any. The default begins with Flink's. Empty for none.
  std::vector<std::uint16_t> web_ports = {8081, 0};
  /// Gets the dashboard's link, which the log must not have: it holds the token.
  std::function<void(const std::string&)> on_web_link;
  std::filesystem::path state_dir;
  Duration heartbeat_timeout = max_missed_heartbeats * heartbeat_interval;
};

/// Jobs that are running when it stops go on when it is started again.
void run_job_manager(const JobManagerSettings& settings, const ServerLog& log, const std::stop_token& stop);

struct TaskManagerSettings {
  std::string job_manager;
  /// 0 for one for each core.
  std::uint32_t slots = 0;
  WorkerPlace workers;
  std::filesystem::path cache_dir;
};

void run_task_manager(const TaskManagerSettings& settings, const ServerLog& log, const std::stop_token& stop);

}  // namespace flow
