#pragma once

#include <string>

#include "libflow/platform/file_system.hpp"

namespace flow {

/// Proof that a job has finished, for a caller that may not live to hear it. A finished job leaves no checkpoint, and
/// so looks like one that never ran. A receipt is a file among the checkpoints, which is signed before they go.
class Receipt {
 public:
  /// `name` tells it from those that others have asked of the same job.
  Receipt(FileSystem& files, const std::string& state_folder, const std::string& name);

  void ask() const;
  /// Before the job runs for this caller: it must not sign for another, who has given up on it.
  void withdraw_others() const;
  /// Whether the job has finished since it was asked, and has nothing left to resume.
  bool proves_finished() const;
  /// Also removes the folders that hold nothing else.
  void discard() const;

 private:
  FileSystem& files_;
  std::string state_folder_;
  std::string checkpoints_;
  std::string blank_;
};

void sign_receipts(FileSystem& files, const std::string& checkpoints);

}  // namespace flow
