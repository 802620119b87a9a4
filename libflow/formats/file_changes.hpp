#pragma once

#include <functional>
#include <span>
#include <string>

#include "libflow/formats/file_splits.hpp"

namespace flow {

/// Readies the remainders of a job's splits, in their first order, for reading on after a pause. What was unread may
/// have been edited. Throws an `Error` that names the file if what was read has changed or moved.
void fit_to_current_files(FileSystem& files, std::span<FileSplit> splits, const std::function<void(std::string)>& warn);

}  // namespace flow
