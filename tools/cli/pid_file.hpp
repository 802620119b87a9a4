#pragma once

// A server's process id, kept as a lock on a file. A lock ends with its process, so it never names another.

#include <filesystem>
#include <optional>
#include <sys/types.h>

#include "actors/transport/descriptor.hpp"

namespace flow {

/// For as long as the descriptor is open. Throws an `Error` if another process has the file.
Descriptor hold_pid_file(const std::filesystem::path& file);
std::optional<pid_t> holder_of(const std::filesystem::path& file);

}  // namespace flow
