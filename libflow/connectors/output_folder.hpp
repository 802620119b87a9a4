#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/runtime/operator_context.hpp"

namespace flow {

/// A name that no other run, attempt, subtask or part has: the run's owner, the attempt, the subtask, and the
/// checkpoint after which the part was begun.
std::string part_name(const OperatorContext& context, CheckpointId begun_after, std::string_view extension);
std::string committed_path(const std::string& folder, const std::string& part_name);
std::string unfinished_path(const std::string& folder, const std::string& part_name);

/// Removes what dead runs and earlier attempts left unfinished, and never what a later attempt is writing.
void remove_abandoned_parts(const OperatorContext& context, const std::string& folder);
/// Removes what this run committed after the checkpoint that is being restored.
void remove_later_parts(const OperatorContext& context, const std::string& folder);

/// One sink's sole right to write to a folder, for as long as this lives. An empty file there,
/// `.flow-OWNER-CHECKPOINT`, names the run that last committed, and with which checkpoint.
class OutputFolderClaim {
 public:
  /// Makes the folder. Throws an `Error` if another sink is writing there; and, if `if_exists` refuses, where it holds
  /// another run's files, or this run's from after the checkpoint that is being restored.
  OutputFolderClaim(const OperatorContext& context, std::string folder, IfOutputExists if_exists);

  /// The checkpoint with which this run last committed here, or zero.
  CheckpointId last_commit() const { return last_commit_.value_or(CheckpointId{}); }
  /// Throws an `Error` if the folder has been emptied or taken back since that checkpoint was committed.
  void require_commit(CheckpointId checkpoint) const;
  /// When overwriting, this also removes the parts of earlier runs: a run that fails before it loses nothing.
  void note_commit(CheckpointId checkpoint);
  bool overwrites() const { return overwrites_; }

 private:
  void lock();
  std::string marker_path(CheckpointId checkpoint) const;

  const OperatorContext& context_;
  FileSystem& files_;
  std::string folder_;
  bool overwrites_;
  std::unique_ptr<FileLock> lock_;
  std::optional<CheckpointId> last_commit_;
  /// Markers, and parts of earlier runs, to remove at the next commit.
  std::vector<std::string> replaced_;
  std::vector<std::string> overwritten_;
};

}  // namespace flow
