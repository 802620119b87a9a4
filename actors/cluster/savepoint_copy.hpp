#pragma once

#include <filesystem>

namespace flow {

/// Throws unless `folder` is empty or can take a copy. Better to know before a job has been stopped.
void prepare_for_savepoint(const std::filesystem::path& folder);

/// Copies a savepoint into `folder`, unless that is empty, and returns where it then is. The job itself writes only to
/// its state folder, which is known to be shared.
std::filesystem::path copy_savepoint(const std::filesystem::path& savepoint, const std::filesystem::path& folder);

}  // namespace flow
