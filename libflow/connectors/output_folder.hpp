#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/runtime/operator_context.hpp"

namespace flow {

/// A name that no other run, attempt, subtask or part has: the run's owner, the attempt, the subtask, and the
/// checkpoint after which the part was begun.
std::string part_name(const OperatorContext& context, CheckpointId begun_after, std::string_view extension);
std::string partition_path(const std::string& folder, const std::string& partition);
std::string committed_path(const std::string& folder, const std::string& part_name);
std::string unfinished_path(const std::string& folder, const std::string& part_name);

/// So that no power cut brings them back, whatever partitions they are in.
void remove_for_good(FileSystem& files, const std::vector<std::string>& paths);

/// Removes what dead runs and earlier attempts left unfinished, and never what a later attempt is writing.
void remove_abandoned_parts(const OperatorContext& context, const std::string& folder);
/// Removes the committed parts of other runs and other programs from a partition.
void remove_parts_of_others(const OperatorContext& context, const std::string& folder);
/// For a folder that has no claim: what this run committed there after the checkpoint that is being restored, if that
/// is to be overwritten. Throws an `Error` if there is any and the job's options refuse it.
std::vector<std::string> parts_to_overwrite(const OperatorContext& context, const std::string& folder);

/// Two runs that start from one savepoint give their checkpoints the same numbers, so each is a branch of its own.
struct Commit {
  CheckpointId checkpoint{};
  /// Zero until a run has been started from a savepoint.
  std::uint64_t branch = 0;

  friend auto operator<=>(const Commit&, const Commit&) = default;
};

/// One sink's sole right to write to a folder, for as long as this lives. Empty files there,
/// `.flow-OWNER-CHECKPOINT[-BRANCH]`, name the last commit of each branch that the folder's output has come by.
class OutputFolderClaim {
 public:
  /// Makes the folder. Throws an `Error` if another sink is writing there; and, if `if_exists` refuses, where it holds
  /// another run's files, or this run's from after the checkpoint that is being restored. `replaces_table` is as in
  /// `FileOutput`.
  OutputFolderClaim(const OperatorContext& context, std::string folder, IfOutputExists if_exists,
                    bool replaces_table = false);

  /// Zero if this run has made none here.
  Commit last_commit() const { return commits_.empty() ? Commit() : *commits_.rbegin(); }
  /// Throws an `Error` if the folder has been emptied since `restored` was prepared on top of `follows`, or has gone
  /// another way.
  void require_history(Commit follows, Commit restored) const;
  /// Whether this run has committed anything here since the checkpoint that is being restored.
  bool is_ahead() const;
  /// Throws an `Error` if that is to be overwritten, but no savepoint was named or `branch` itself has written it.
  void require_leave_to_go_back(std::uint64_t branch) const;
  /// When overwriting, removes what followed `restored` as the claim was made. Only an attempt that is known to have
  /// been the job's latest at that time may call it: another would remove the output of its successors.
  void go_back_to(Commit restored);
  /// When overwriting, this also removes the parts of earlier runs: a run that fails before it loses nothing.
  void note_commit(Commit commit);
  bool overwrites() const { return if_exists_ == IfOutputExists::overwrite; }

 private:
  void lock();
  void plan_to_overwrite(const std::vector<FileInfo>& foreign, bool replaces_table);
  std::string marker_path(Commit commit) const;

  const OperatorContext& context_;
  FileSystem& files_;
  std::string folder_;
  IfOutputExists if_exists_;
  std::unique_ptr<FileLock> lock_;
  /// Those that have a marker.
  std::set<Commit> commits_;
  std::vector<std::string> after_restored_;
  /// Of other runs, to remove at the next commit.
  std::vector<std::string> foreign_markers_;
  std::vector<std::string> overwritten_;
};

}  // namespace flow
