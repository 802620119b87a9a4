#pragma once

// A job on a cluster has an empty file, `.job-ID`, in its state folder and in each output folder. A machine that cannot
// see it does not share the folder.

#include <string>

#include "libflow/platform/file_system.hpp"
#include "messages/ids.hpp"

namespace flow {

std::string token_path(const std::string& folder, JobId job);
/// Makes the folder too.
void leave_token(FileSystem& files, const std::string& folder, FolderAccess access, JobId job);
bool has_only_token_of(FileSystem& files, const std::string& folder, JobId job);

}  // namespace flow
