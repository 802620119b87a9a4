#pragma once

#include "messages/cluster_messages.hpp"

namespace flow {

/// This machine's cores, memory, and free disk where the process works, with a slot for each core.
Resources machine_resources();

/// In bits a second, of the fastest interface. 0 if none says.
std::uint64_t network_speed();

/// Changes whenever the running executable does.
std::string executable_fingerprint();

}  // namespace flow
