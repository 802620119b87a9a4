#include "actors/cluster/savepoint_copy.hpp"

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {

namespace fs = std::filesystem;

fs::path copy_savepoint(const fs::path& savepoint, const fs::path& folder) {
  if (folder.empty()) return savepoint;
  fs::path copy = fs::absolute(folder) / savepoint.filename();
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure) fs::copy(savepoint, copy, failure);
  if (failure)
    throw Error(fmt::format("the savepoint is at {}, and cannot be copied: {}", savepoint.string(), failure.message()));
  return copy;
}

}  // namespace flow
