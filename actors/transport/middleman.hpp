#pragma once

// CAF's middleman, on sockets that flow has authenticated itself. CAF's own TLS is not used: one bad connection there
// drops the healthy ones, and an idle one takes a whole core.

#include <caf/actor.hpp>
#include <caf/fwd.hpp>

#include "actors/transport/tls.hpp"

namespace flow {

/// Loads the middleman, and tells it of all `NetworkMessages`.
void use_middleman(caf::actor_system_config& config);

/// The peer that has dialled gets a handle to `greeter`.
void serve_over(caf::actor_system& system, TlsSocket socket, const caf::actor& greeter);

/// Returns the peer's greeter, or an empty handle if it has not answered in time.
caf::actor connect_over(caf::actor_system& system, TlsSocket socket);

}  // namespace flow
