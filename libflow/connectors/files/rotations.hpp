#pragma once

#include <string>
#include <vector>

#include "libflow/platform/file_system.hpp"

namespace flow {

/// The files that rotation has made of `path`, oldest first. They lie beside it, under its name with a number or a date
/// added, and may be compressed: `app.log.1`, `app.log-20240131.gz`, `app-2024-01-31.log`.
std::vector<FileInfo> rotations_of(FileSystem& files, const std::string& path);

}  // namespace flow
