#pragma once

#include <filesystem>

namespace flow {

/// Copies a savepoint into `folder`, unless that is empty, and returns where it then is. The job itself writes only to
/// its state folder, which is known to be shared.
std::filesystem::path copy_savepoint(const std::filesystem::path& savepoint, const std::filesystem::path& folder);

}  // namespace flow
