#include "libflow/connectors/output_folder.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "libflow/checkpoint/job_token.hpp"
#include "libflow/error.hpp"

namespace flow {
namespace {

constexpr std::string_view part_prefix = "part-";
constexpr std::string_view unfinished_prefix = ".part-";
constexpr std::string_view marker_prefix = ".flow-";
constexpr int owner_digits = 16;

/// What flow puts at the start of a name: an owner, then an attempt or a checkpoint.
struct Label {
  std::uint64_t owner = 0;
  std::uint64_t number = 0;
  /// A part's subtask, or a marker's branch.
  std::uint64_t branch = 0;
  /// Only a part has this, after its subtask.
  std::uint64_t begun_after = 0;
};

std::string name_of(const FileInfo& file) { return std::filesystem::path(file.path).filename(); }

/// Only files that flow has named are ever removed.
std::optional<Label> label_of(const FileInfo& file, std::string_view prefix) {
  const std::string name = name_of(file);
  if (!name.starts_with(prefix) || name.size() < prefix.size() + owner_digits + 2) return std::nullopt;
  const char* const dash = &name[prefix.size() + owner_digits];
  Label label;
  if (std::from_chars(&name[prefix.size()], dash, label.owner, 16).ptr != dash || *dash != '-') return std::nullopt;
  const char* const end = name.data() + name.size();
  auto read = std::from_chars(dash + 1, end, label.number);
  if (read.ec != std::errc()) return std::nullopt;
  for (std::uint64_t* next : {&label.branch, &label.begun_after}) {
    if (read.ptr != end && *read.ptr == '-') read = std::from_chars(read.ptr + 1, end, *next);
  }
  return label;
}

bool follows_restored(const Label& part, const OperatorContext& context) {
  const auto& [owner, restored, attempt] = context.recovery;
  return part.owner == owner &&
         std::pair(part.number, CheckpointId{part.begun_after}) >= std::pair(std::uint64_t{attempt}, restored);
}

bool is_output(const FileInfo& file) { return file.kind != FileKind::folder && !name_of(file).starts_with('.'); }

/// By flow, Flink or Spark.
bool is_named_as_part(const FileInfo& file) {
  return file.kind == FileKind::file && name_of(file).starts_with(part_prefix);
}

/// The folder's entries, with those of its partitions in place of them.
void list_with_partitions(FileSystem& files, const std::string& folder, std::vector<FileInfo>& found) {
  for (FileInfo& entry : files.list(folder)) {
    if (entry.kind == FileKind::folder && name_of(entry).contains('=')) {
      list_with_partitions(files, entry.path, found);
    } else {
      found.push_back(std::move(entry));
    }
  }
}

std::string has_later_output(const std::string& folder) {
  return folder + " has had output since the state that is being restored, which would be written again";
}

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(reason + "\n  Choose another folder, replace that output with --overwrite, or add to it with --append.");
}

}  // namespace

std::string part_name(const OperatorContext& context, CheckpointId begun_after, std::string_view extension) {
  const TaskId& task = context.task;
  return fmt::format("{}{:0{}x}-{}-{}-{:06}-{:06x}.{}", part_prefix, context.recovery.owner, owner_digits,
                     task.attempt.number, task.subtask, std::to_underlying(begun_after),
                     std::to_underlying(task.attempt.job) >> 40, extension);
}

std::string partition_path(const std::string& folder, const std::string& partition) {
  return partition.empty() ? folder : committed_path(folder, partition);
}

std::string committed_path(const std::string& folder, const std::string& part_name) {
  return std::filesystem::path(folder) / part_name;
}

std::string unfinished_path(const std::string& folder, const std::string& part_name) {
  return committed_path(folder, "." + part_name);
}

void remove_for_good(FileSystem& files, const std::vector<std::string>& paths) {
  std::set<std::string> folders;
  for (const std::string& path : paths) {
    files.remove(path);
    folders.insert(std::filesystem::path(path).parent_path());
  }
  for (const std::string& folder : folders) files.sync_folder(folder);
}

void remove_abandoned_parts(const OperatorContext& context, const std::string& folder) {
  FileSystem& files = context.environment.files;
  if (!files.find(folder)) return;
  for (const FileInfo& file : files.list(folder)) {
    const std::optional<Label> part = label_of(file, unfinished_prefix);
    if (part && (part->owner != context.recovery.owner || part->number < context.task.attempt.number))
      files.remove(file.path);
  }
}

void remove_parts_of_others(const OperatorContext& context, const std::string& folder) {
  for (const FileInfo& file : context.environment.files.list(folder)) {
    const std::optional<Label> part = label_of(file, part_prefix);
    if (is_named_as_part(file) && (!part || part->owner != context.recovery.owner))
      context.environment.files.remove(file.path);
  }
}

std::vector<std::string> parts_to_overwrite(const OperatorContext& context, const std::string& folder) {
  FileSystem& files = context.environment.files;
  const IfOutputExists if_exists = context.options.if_output_exists;
  std::vector<std::string> paths;
  if (if_exists == IfOutputExists::append || !files.find(folder)) return paths;
  for (const FileInfo& file : files.list(folder)) {
    const std::optional<Label> part = label_of(file, part_prefix);
    if (!part || !follows_restored(*part, context)) continue;
    if (if_exists == IfOutputExists::refuse)
      throw Error(has_later_output(folder) + "\n  Replace that output with --overwrite, or add to it with --append.");
    paths.push_back(file.path);
  }
  return paths;
}

OutputFolderClaim::OutputFolderClaim(const OperatorContext& context, std::string folder, IfOutputExists if_exists,
                                     bool replaces_table)
    : context_(context), files_(context.environment.files), folder_(std::move(folder)), if_exists_(if_exists) {
  lock();
  const std::uint64_t owner = context.recovery.owner;
  std::vector<FileInfo> foreign;
  std::vector<FileInfo> all;
  list_with_partitions(files_, folder_, all);
  for (const FileInfo& file : all) {
    if (const auto marker = label_of(file, marker_prefix); marker && marker->owner == owner) {
      commits_.insert({CheckpointId{marker->number}, marker->branch});
    } else if (marker) {
      foreign_markers_.push_back(file.path);
    } else if (const auto part = label_of(file, part_prefix); part && part->owner == owner) {
      if (follows_restored(*part, context)) after_restored_.push_back(file.path);
    } else if (is_output(file)) {
      foreign.push_back(file);
    }
  }

  if (if_exists == IfOutputExists::refuse && !foreign.empty() && commits_.empty()) {
    refuse(fmt::format("{} already holds files, such as {}", folder_, name_of(foreign.front())));
  }
  if (if_exists == IfOutputExists::refuse && is_ahead()) refuse(has_later_output(folder_));
  if (overwrites()) plan_to_overwrite(foreign, replaces_table);
}

void OutputFolderClaim::plan_to_overwrite(const std::vector<FileInfo>& foreign, bool replaces_table) {
  for (const FileInfo& file : foreign) {
    const std::string name = name_of(file);
    if (replaces_table && !is_named_as_part(file) && !name.starts_with('_')) {
      throw Error(file.path +
                  " is part of the table, but INSERT OVERWRITE removes only files that are named part-*\n  Remove it, "
                  "or choose another folder.");
    }
    const bool is_in_partition = std::filesystem::path(file.path) != std::filesystem::path(folder_) / name;
    if (replaces_table ? is_named_as_part(file) && !is_in_partition : label_of(file, part_prefix).has_value())
      overwritten_.push_back(file.path);
  }
}

void OutputFolderClaim::lock() {
  create_durable_folder(files_, folder_, FolderAccess::usual);
  lock_ = files_.try_lock(folder_);
  if (lock_) return;
  // An earlier attempt's worker may be frozen, or cut off, for any length of time. It can do no harm.
  if (context_.task.attempt.number > 1 && has_only_token_of(files_, folder_, context_.task.attempt.job)) return;
  const std::string problem = fmt::format("another job or sink is writing to {}", folder_);
  // It may be an earlier attempt that has not noticed yet that it was given up.
  if (context_.task.attempt.number > 1) throw Outage(problem);
  throw Error(problem + "\n  Give each output a folder of its own.");
}

void OutputFolderClaim::require_history(Commit follows, Commit restored) const {
  const Commit last = last_commit();
  if (last.checkpoint < follows.checkpoint) {
    throw Error(
        fmt::format("{} no longer holds the output that this run had committed\n"
                    "  Put it back, with its .flow- files, or start over with --fresh.",
                    folder_));
  }
  const bool leads_to_it = last == follows || last.branch == restored.branch;
  const bool came_by_it = std::ranges::any_of(
      commits_, [&](Commit commit) { return commit.branch == restored.branch && commit >= restored; });
  if (leads_to_it || came_by_it || if_exists_ == IfOutputExists::append) return;
  throw Error(fmt::format(
      "{} no longer holds the output that this run had committed, but that of another run from an earlier savepoint\n"
      "  Choose another folder, or start from that savepoint with --overwrite.",
      folder_));
}

bool OutputFolderClaim::is_ahead() const {
  return !after_restored_.empty() || last_commit().checkpoint > context_.recovery.checkpoint;
}

void OutputFolderClaim::require_leave_to_go_back(std::uint64_t branch) const {
  if (overwrites() && (context_.options.from_savepoint.empty() || last_commit().branch == branch))
    throw Error(has_later_output(folder_) + "\n  To replace that output, name the savepoint or checkpoint with -s.");
}

void OutputFolderClaim::go_back_to(Commit restored) {
  if (!overwrites()) return;
  // First, so that a later checkpoint is never resumed without its output.
  if (last_commit().checkpoint > restored.checkpoint) note_commit(restored);
  remove_for_good(files_, std::exchange(after_restored_, {}));
}

void OutputFolderClaim::note_commit(Commit commit) {
  // Before the marker, which lets a run resume beside other files.
  remove_for_good(files_, std::exchange(overwritten_, {}));
  if (commits_.insert(commit).second) files_.create(marker_path(commit));
  // Otherwise a power cut could keep the old marker's removal and lose the new one.
  files_.sync_folder(folder_);
  for (const std::string& path : std::exchange(foreign_markers_, {})) files_.remove(path);
  for (const Commit other : std::set(commits_)) {
    if (other == commit || (other.branch != commit.branch && other.checkpoint < commit.checkpoint)) continue;
    files_.remove(marker_path(other));
    commits_.erase(other);
  }
  files_.sync_folder(folder_);
}

std::string OutputFolderClaim::marker_path(Commit commit) const {
  return committed_path(folder_, fmt::format("{}{:0{}x}-{}{}", marker_prefix, context_.recovery.owner, owner_digits,
                                             std::to_underlying(commit.checkpoint),
                                             commit.branch == 0 ? "" : fmt::format("-{}", commit.branch)));
}

}  // namespace flow
