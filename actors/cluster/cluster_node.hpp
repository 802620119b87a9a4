#pragma once

#include <memory>

#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>

#include "actors/host.hpp"
#include "actors/transport/codec.hpp"
#include "actors/transport/tcp_network.hpp"

namespace flow {

/// One process of a networked cluster: its actor system and its connections.
class ClusterNode {
 public:
  ClusterNode(const ClusterKey& key, std::size_t threads, const TcpNetwork::Log& log = Host::no_log,
              const std::string& version = protocol_version());
  ClusterNode(const ClusterNode&) = delete;
  ClusterNode& operator=(const ClusterNode&) = delete;
  /// Ends the actors that it has adopted, and waits for all.
  ~ClusterNode();

  caf::actor_system& system() { return system_; }
  TcpNetwork& network() { return *network_; }
  Host& host() { return host_; }

  template <class Handle>
  Handle adopt(Handle actor) {
    adopted_.push_back(caf::actor_cast<caf::actor>(actor));
    return actor;
  }

  /// Throws an `Error` with advice unless the JobManager there can be reached.
  void dial_job_manager(const std::string& address);

 private:
  struct Config : caf::actor_system_config {
    explicit Config(std::size_t threads);
  };

  Config config_;
  caf::actor_system system_;
  std::shared_ptr<TcpNetwork> network_;
  Host host_;
  std::vector<caf::actor> adopted_;
};

}  // namespace flow
