#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/options.hpp"
#include "libflow/platform/file_system.hpp"
#include "messages/ids.hpp"

namespace flow {

/// A name that no other run, attempt, subtask or part has.
std::string part_name(const TaskId& task, std::uint64_t part, std::string_view extension);
std::string committed_path(const std::string& folder, const std::string& part_name);
std::string unfinished_path(const std::string& folder, const std::string& part_name);

/// One sink's sole right to write to a folder, for as long as this lives.
class OutputFolderClaim {
 public:
  /// Makes the folder, and clears away the unfinished files of dead runs.
  /// Throws an `Error` if another sink is writing there, or if the folder holds files and `if_exists` refuses.
  OutputFolderClaim(FileSystem& files, std::string folder, IfOutputExists if_exists);

  /// When overwriting, removes the parts of earlier runs. That waits for a commit, so that a failed run loses nothing.
  void remove_replaced_output();

 private:
  FileSystem& files_;
  std::string folder_;
  std::unique_ptr<FileLock> lock_;
  std::vector<std::string> replaced_;
};

}  // namespace flow
