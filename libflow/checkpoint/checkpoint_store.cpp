#include "libflow/checkpoint/checkpoint_store.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "libflow/checkpoint/receipt.hpp"
#include "libflow/checkpoint/stored_file.hpp"
#include "libflow/state/key_hash.hpp"
#include "libflow/types/layout.hpp"

namespace flow {
namespace {

constexpr std::string_view checkpoint_prefix = "chk-";
constexpr std::string_view attempt_prefix = "attempt-";

std::string path_in(const std::string& folder, std::string_view name) { return std::filesystem::path(folder) / name; }
std::string metadata_in(const std::string& folder) { return path_in(folder, "_metadata"); }

/// The folder's entries that are named by the prefix and a number, lowest first.
std::vector<std::pair<std::uint64_t, std::string>> numbered(FileSystem& files, const std::string& folder,
                                                            std::string_view prefix) {
  std::vector<std::pair<std::uint64_t, std::string>> found;
  if (folder.empty() || !files.find(folder)) return found;
  for (const FileInfo& entry : files.list(folder)) {
    const std::string name = std::filesystem::path(entry.path).filename();
    std::uint64_t number = 0;
    if (name.starts_with(prefix) &&
        std::from_chars(&name[prefix.size()], name.data() + name.size(), number).ec == std::errc()) {
      found.emplace_back(number, entry.path);
    }
  }
  std::ranges::sort(found);
  return found;
}

void write_metadata(FileSystem& files, const std::string& folder, const Checkpoint& checkpoint) {
  create_durable_folder(files, folder, FolderAccess::owner_only);
  const std::string unfinished = path_in(folder, "._metadata");
  write_stored_file(files, unfinished, std::vector{pack(checkpoint)});
  // The state files must be there for good before the name that vouches for them is.
  files.sync_folder(folder);
  files.rename(unfinished, metadata_in(folder));
  files.sync_folder(folder);
}

/// Oldest first, so that a crash never leaves an older checkpoint as the latest.
void remove_checkpoints_before(FileSystem& files, const RecoveryPlan& plan, std::uint64_t end) {
  for (const auto& [id, folder] : numbered(files, plan.checkpoints, checkpoint_prefix)) {
    if (id >= end) return;
    files.remove(metadata_in(folder));
    files.sync_folder(folder);
    for (const FileInfo& file : files.list(folder)) files.remove(file.path);
    files.remove(folder);
  }
}

}  // namespace

std::string checkpoint_folder(const RecoveryPlan& plan, CheckpointId checkpoint) {
  if (plan.checkpoints.empty()) return {};
  return path_in(plan.checkpoints, fmt::format("{}{}", checkpoint_prefix, std::to_underlying(checkpoint)));
}

std::string savepoint_folder(const RecoveryPlan& plan, JobId job, CheckpointId checkpoint) {
  return path_in(plan.savepoints,
                 fmt::format("savepoint-{:06x}-{}", std::to_underlying(job) >> 40, std::to_underlying(checkpoint)));
}

Checkpoint read_checkpoint(FileSystem& files, const std::string& path) {
  const std::optional<FileInfo> found = files.find(path);
  if (!found || found->kind != FileKind::folder || !files.find(metadata_in(path))) {
    throw Error(fmt::format(
        "there is no savepoint or checkpoint at {}\n  Give the folder that holds its _metadata file.", path));
  }
  auto checkpoint = unpack<Checkpoint>(read_stored_file(files, metadata_in(path)).front(), path);
  if (checkpoint.folder.empty()) checkpoint.folder = path;
  return checkpoint;
}

StoredCheckpoints find_checkpoints(FileSystem& files, const RecoveryPlan& plan) {
  StoredCheckpoints stored{plan.supersedes, std::nullopt};
  for (const auto& [id, folder] : numbered(files, plan.checkpoints, checkpoint_prefix)) {
    if (CheckpointId{id} <= plan.supersedes) continue;
    stored.highest_id = CheckpointId{id};
    if (files.find(metadata_in(folder))) stored.latest = folder;
  }
  return stored;
}

AttemptPrepared begin_attempt(FileSystem& files, const RecoveryPlan& plan, std::uint32_t previous) {
  const StoredCheckpoints stored = find_checkpoints(files, plan);
  AttemptPrepared start{.highest_id = stored.highest_id};
  // Its writer may have failed between the rename and the sync, and output is about to be committed on its word.
  if (stored.latest) files.sync_folder(*stored.latest);
  if (const std::string path = stored.latest.value_or(plan.start_from); !path.empty()) {
    start.checkpoint = read_checkpoint(files, path);
    start.highest_id = std::max(start.highest_id, start.checkpoint->id);
    previous = std::max(previous, start.checkpoint->attempt);
  }

  const auto attempts = numbered(files, plan.checkpoints, attempt_prefix);
  if (!attempts.empty()) previous = std::max(previous, static_cast<std::uint32_t>(attempts.back().first));
  start.number = previous + 1;
  if (start.number > 1 && !plan.checkpoints.empty()) {
    create_durable_folder(files, plan.checkpoints, FolderAccess::owner_only);
    files.create(path_in(plan.checkpoints, fmt::format("{}{}", attempt_prefix, start.number)));
    files.sync_folder(plan.checkpoints);
    for (const auto& [number, path] : attempts) files.remove(path);
  }
  return start;
}

void publish(FileSystem& files, const RecoveryPlan& plan, const Checkpoint& checkpoint) {
  Checkpoint beside_its_files = checkpoint;
  write_metadata(files, std::exchange(beside_its_files.folder, {}), beside_its_files);
  // A savepoint is also the latest checkpoint, so that the same command resumes from it.
  const std::string usual_folder = checkpoint_folder(plan, checkpoint.id);
  if (!usual_folder.empty() && usual_folder != checkpoint.folder) write_metadata(files, usual_folder, checkpoint);
  remove_checkpoints_before(files, plan, std::to_underlying(checkpoint.id));
}

void clear_checkpoints(FileSystem& files, const RecoveryPlan& plan) {
  sign_receipts(files, plan.checkpoints);
  remove_checkpoints_before(files, plan, UINT64_MAX);
  for (const auto& [number, path] : numbered(files, plan.checkpoints, attempt_prefix)) files.remove(path);
}

void store_keyed_state(FileSystem& files, const std::string& folder, const TaskId& task, TaskState& state) {
  files.create_folder(folder, FolderAccess::owner_only);
  state.keyed_file = fmt::format("{}-{}-{}.state", index_of(task.vertex), task.subtask, task.attempt.number);
  write_stored_file(files, path_in(folder, state.keyed_file), *state.keyed);
  state.keyed.reset();
}

void load_keyed_state(FileSystem& files, Restore& restore, std::uint32_t subtask, std::uint32_t parallelism) {
  const KeyGroupRange own = key_groups_of(subtask, parallelism);
  const auto writers = static_cast<std::uint32_t>(restore.states.size());
  for (std::uint32_t writer = 0; writer < writers; ++writer) {
    TaskState& state = restore.states[writer];
    if (state.keyed_file.empty() || !own.overlaps(key_groups_of(writer, writers))) continue;
    state.keyed = std::make_shared<const KeyedState>(
        read_stored_file(files, path_in(restore.folder, state.keyed_file), own.first, own.end));
  }
}

}  // namespace flow
