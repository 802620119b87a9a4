#pragma once

#include <string>
#include <string_view>

#include "libflow/api/job.hpp"
#include "libflow/options.hpp"

namespace flow {

/// Named by the job, its own arguments and the paths that it reads and writes,
/// so that the same command finds the same folder at any parallelism.
std::string state_path(const Job& job, const Options& options);

/// A user's name as one harmless part of a path.
std::string as_file_name(std::string_view name);

}  // namespace flow
