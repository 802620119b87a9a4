#pragma once

#include <functional>
#include <memory>
#include <string>

#include "actors/network.hpp"
#include "libflow/platform/environment.hpp"

namespace flow {

class Watchdog;

/// What an actor is given of the world. The actors are the same wherever they run; only this differs.
struct Host {
  static void no_log(const std::string& /*line*/) {}

  Environment environment;
  std::shared_ptr<Network> network;
  /// Whether subtasks that block get threads of their own. In virtual time there is only one thread.
  bool has_threads = true;
  /// Takes a line for whoever runs the cluster.
  std::function<void(const std::string&)> log = no_log;
  /// Set where an endless loop can be ended with its process.
  Watchdog* watchdog = nullptr;
};

}  // namespace flow
