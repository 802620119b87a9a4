#include "actors/cluster/savepoint_copy.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {

namespace fs = std::filesystem;

void prepare_for_savepoint(const fs::path& folder) {
  if (folder.empty()) return;
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure && ::access(folder.c_str(), W_OK | X_OK) != 0) failure.assign(errno, std::generic_category());
  if (failure)
    throw Error(
        fmt::format("a savepoint cannot be copied to {}: {}\n  The job goes on.", folder.string(), failure.message()));
}

fs::path copy_savepoint(const fs::path& savepoint, const fs::path& folder) {
  if (folder.empty()) return savepoint;
  fs::path copy = fs::absolute(folder) / savepoint.filename();
  std::error_code failure;
  fs::copy(savepoint, copy, failure);
  if (failure)
    throw Error(fmt::format("the savepoint is at {}, and cannot be copied: {}", savepoint.string(), failure.message()));
  return copy;
}

}  // namespace flow
