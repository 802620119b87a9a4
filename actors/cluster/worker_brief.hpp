#pragma once

#include <cstdint>
#include <string>

#include <boost/describe/class.hpp>

#include "actors/transport/cluster_key.hpp"
#include "actors/transport/descriptor.hpp"
#include "messages/ids.hpp"

namespace flow {

/// Where a TaskManager's workers listen for each other.
struct WorkerPlace {
  std::string bound_host = "127.0.0.1";
  std::string advertised_host = "127.0.0.1";
  /// 0 for any that is free.
  std::uint16_t first_port = 0;
  std::uint16_t last_port = 0;
};
BOOST_DESCRIBE_STRUCT(WorkerPlace, (), (bound_host, advertised_host, first_port, last_port))

/// The first thing that a worker process reads from the socket to its TaskManager. So the key is in no command line or
/// environment.
struct WorkerBrief {
  ClusterKey key{};
  Address task_manager;
  WorkerPlace place;
  JobId job{};
  std::uint32_t attempt = 0;
};
BOOST_DESCRIBE_STRUCT(WorkerBrief, (), (key, task_manager, place, job, attempt))

/// This variable tells `flow::main` that it is a worker, with that socket as its descriptor 3.
inline constexpr const char* worker_variable = "FLOW_WORKER";
inline constexpr int worker_socket = 3;

void send_brief(const Descriptor& socket, const WorkerBrief& brief);
WorkerBrief receive_brief(const Descriptor& socket);

}  // namespace flow
