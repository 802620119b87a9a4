#include "libflow/platform/file_system.hpp"

#include <filesystem>

namespace flow {

void create_durable_folder(FileSystem& files, const std::string& path, FolderAccess access) {
  files.create_folder(path, access);
  // Another subtask may have made any of the parents, and not have synced them yet. Four levels cover all that flow
  // makes unasked.
  std::filesystem::path folder = (std::filesystem::path(path) / "").parent_path();
  for (int level = 0; level < 4 && folder.has_filename(); ++level) {
    folder = folder.parent_path();
    files.sync_folder(folder.empty() ? "." : folder.string());
  }
}

}  // namespace flow
