#include "actors/cluster/cluster_node.hpp"

#include <caf/send.hpp>

#include "actors/dispatcher/dispatcher.hpp"
#include "actors/hosts/home_thread_scheduler.hpp"
#include "actors/transport/middleman.hpp"

namespace flow {

ClusterNode::Config::Config(std::size_t threads) {
  use_home_thread_scheduler(*this, threads);
  use_middleman(*this);
}

ClusterNode::ClusterNode(const ClusterKey& key, std::size_t threads, const TcpNetwork::Log& log,
                         const std::string& version)
    : config_(threads),
      system_(config_),
      network_(std::make_shared<TcpNetwork>(system_, key, version, log)),
      host_{.environment = real_environment(), .network = network_, .log = log} {}

ClusterNode::~ClusterNode() {
  for (const caf::actor& actor : adopted_) caf::anon_send_exit(actor, caf::exit_reason::user_shutdown);
  network_->close();
  system_.await_all_actors_done();
  // A dead actor's pending timer would hold up the shutdown until it is due.
  system_.clock().cancel_all();
}

void ClusterNode::dial_job_manager(const std::string& address) {
  network_->route(dispatcher_address, parse_address(address));
  try {
    network_->dial(dispatcher_address);
  } catch (const Outage& outage) {
    throw Outage(std::string("cannot reach the JobManager: ") + outage.what() +
                 "\n  Give its address with -m HOST:PORT. `flow cluster start` starts one on this machine.");
  }
}

}  // namespace flow
