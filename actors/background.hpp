#pragma once

#include <functional>

#include <caf/actor_cast.hpp>
#include <caf/actor_system.hpp>
#include <caf/message.hpp>

#include "actors/host.hpp"

namespace flow {

/// Runs `work`, which may block on the disk, in an actor of its own. What it returns is sent to `receiver`; if it
/// throws, `StorageFailed` is sent to `asker`.
void in_background(caf::actor_system& system, const Host& host, caf::strong_actor_ptr asker,
                   caf::strong_actor_ptr receiver, std::function<caf::message()> work);

}  // namespace flow
