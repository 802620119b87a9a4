#pragma once

// A checkpoint or a savepoint is a folder: a file for each subtask that has keyed state, and `_metadata`, whose
// appearance by a rename is what makes it complete. All of this blocks on the disk.

#include <optional>
#include <string>

#include "libflow/platform/file_system.hpp"
#include "messages/recovery_messages.hpp"

namespace flow {

std::string checkpoint_folder(const RecoveryPlan& plan, CheckpointId checkpoint);
std::string savepoint_folder(const RecoveryPlan& plan, JobId job, CheckpointId checkpoint);

/// `path` is its folder. Throws an `Error` if there is none there, or it is damaged.
Checkpoint read_checkpoint(FileSystem& files, const std::string& path);

/// Where a job that can resume keeps them.
inline std::string checkpoints_in(const std::string& state_folder) { return state_folder + "/checkpoints"; }

struct StoredCheckpoints {
  /// Of any that was begun.
  CheckpointId highest_id{};
  /// The folder of the latest complete one. An older one is never used, since output after it may be committed.
  std::optional<std::string> latest;
};

/// Looks only at those after `plan.supersedes`.
StoredCheckpoints find_checkpoints(FileSystem& files, const RecoveryPlan& plan);

/// Finds what the next attempt starts from, and stores its number, which is above `previous` and all stored ones.
AttemptPrepared begin_attempt(FileSystem& files, const RecoveryPlan& plan, std::uint32_t previous);

/// Completes the checkpoint, whose keyed state is already in its folder, and then removes the older ones.
void publish(FileSystem& files, const RecoveryPlan& plan, const Checkpoint& checkpoint);
void clear_checkpoints(FileSystem& files, const RecoveryPlan& plan);

/// Moves the state's entries from memory to a file in `folder`.
void store_keyed_state(FileSystem& files, const std::string& folder, const TaskId& task, TaskState& state);
/// Reads into memory the entries that subtask `subtask` of `parallelism` takes over.
void load_keyed_state(FileSystem& files, Restore& restore, std::uint32_t subtask, std::uint32_t parallelism);

}  // namespace flow
