#include "libflow/platform/file_system.hpp"

#include <algorithm>
#include <filesystem>

namespace flow {

void create_durable_folder(FileSystem& files, const std::string& path, FolderAccess access) {
  std::filesystem::path folder = (std::filesystem::path(path) / "").parent_path();
  int missing = 0;
  for (auto above = folder; above.has_filename() && !files.find(above); above = above.parent_path()) ++missing;
  files.create_folder(path, access);
  // Another subtask may have made any of the parents, and not have synced them yet. Four levels cover all that flow
  // makes unasked.
  for (int level = 0; level < std::max(missing, 4) && folder.has_filename(); ++level) {
    folder = folder.parent_path();
    files.sync_folder(folder.empty() ? "." : folder.string());
  }
}

}  // namespace flow
