#pragma once

#include <memory>

#include "actors/network.hpp"
#include "libflow/platform/environment.hpp"

namespace flow {

/// What an actor is given of the world. The actors are the same wherever they run; only this differs.
struct Host {
  Environment environment;
  std::shared_ptr<Network> network;
  /// Whether subtasks that block get threads of their own. In virtual time there is only one thread.
  bool has_threads = true;
};

}  // namespace flow
