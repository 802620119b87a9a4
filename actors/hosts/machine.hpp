#pragma once

#include "messages/cluster_messages.hpp"

namespace flow {

/// This machine's cores, memory, and free disk where the process works, with a slot for each core.
Resources machine_resources();

/// Changes whenever the running executable does.
std::string executable_fingerprint();

}  // namespace flow
