#pragma once

#include <cstddef>

#include <caf/fwd.hpp>

namespace flow {

/// Gives an actor system a scheduler that is fair to both jobs and the application's actors, and fast for jobs.
/// Call it once. With no `threads`, there is one for each core.
void configure_scheduler(caf::actor_system_config& config, std::size_t threads = 0);

/// Throws an `Error` if busy actors could keep the system's threads to themselves.
void require_fair_scheduler(caf::actor_system& system);

}  // namespace flow
