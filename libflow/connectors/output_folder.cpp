#include "libflow/connectors/output_folder.hpp"

#include <charconv>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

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
  /// Only a part has this, after its subtask.
  std::uint64_t begun_after = 0;
};

/// Only files that flow has named are ever removed.
std::optional<Label> label_of(const FileInfo& file, std::string_view prefix) {
  const std::string name = std::filesystem::path(file.path).filename();
  if (!name.starts_with(prefix) || name.size() < prefix.size() + owner_digits + 2) return std::nullopt;
  const char* const dash = &name[prefix.size() + owner_digits];
  Label label;
  if (std::from_chars(&name[prefix.size()], dash, label.owner, 16).ptr != dash || *dash != '-') return std::nullopt;
  const char* const end = name.data() + name.size();
  const auto [after_number, error] = std::from_chars(dash + 1, end, label.number);
  if (error != std::errc()) return std::nullopt;
  if (const auto next = name.find('-', static_cast<std::size_t>(after_number - name.data()) + 1);
      next != std::string::npos)
    std::from_chars(&name[next + 1], end, label.begun_after);
  return label;
}

bool follows_restored(const Label& part, const OperatorContext& context) {
  const auto& [owner, restored, attempt] = context.recovery;
  return part.owner == owner &&
         std::pair(part.number, CheckpointId{part.begun_after}) >= std::pair(std::uint64_t{attempt}, restored);
}

bool is_output(const FileInfo& file) {
  return file.kind != FileKind::folder && !std::filesystem::path(file.path).filename().string().starts_with('.');
}

[[noreturn]] void refuse(const std::string& reason) {
  throw Error(reason + "\n  Choose another folder, replace that output with --overwrite, or add to it with --append.");
}

}  // namespace

std::string part_name(const OperatorContext& context, CheckpointId begun_after, std::string_view extension) {
  const TaskId& task = context.task;
  return fmt::format("{}{:0{}x}-{}-{}-{:06}-{:06x}.{}", part_prefix, context.recovery.owner, owner_digits,
                     task.attempt.number, task.subtask, static_cast<std::uint64_t>(begun_after),
                     static_cast<std::uint64_t>(task.attempt.job) >> 40, extension);
}

std::string committed_path(const std::string& folder, const std::string& part_name) {
  return std::filesystem::path(folder) / part_name;
}

std::string unfinished_path(const std::string& folder, const std::string& part_name) {
  return committed_path(folder, "." + part_name);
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

void remove_later_parts(const OperatorContext& context, const std::string& folder) {
  FileSystem& files = context.environment.files;
  if (!files.find(folder)) return;
  for (const FileInfo& file : files.list(folder)) {
    const std::optional<Label> part = label_of(file, part_prefix);
    if (part && follows_restored(*part, context)) files.remove(file.path);
  }
  files.sync_folder(folder);
}

OutputFolderClaim::OutputFolderClaim(const OperatorContext& context, std::string folder, IfOutputExists if_exists)
    : context_(context),
      files_(context.environment.files),
      folder_(std::move(folder)),
      overwrites_(if_exists == IfOutputExists::overwrite) {
  lock();
  const std::uint64_t owner = context.recovery.owner;
  const CheckpointId restored = context.recovery.checkpoint;
  std::vector<FileInfo> foreign;
  std::vector<std::string> after_restored;
  for (const FileInfo& file : files_.list(folder_)) {
    if (const auto marker = label_of(file, marker_prefix)) {
      if (marker->owner == owner) last_commit_ = std::max(CheckpointId{marker->number}, last_commit());
      replaced_.push_back(file.path);
    } else if (const auto part = label_of(file, part_prefix); part && part->owner == owner) {
      if (follows_restored(*part, context)) after_restored.push_back(file.path);
    } else if (is_output(file)) {
      foreign.push_back(file);
    }
  }

  if (if_exists == IfOutputExists::refuse && !foreign.empty() && !last_commit_) {
    refuse(fmt::format("{} already holds files, such as {}", folder_,
                       std::filesystem::path(foreign.front().path).filename().string()));
  }
  if (if_exists == IfOutputExists::refuse && (!after_restored.empty() || last_commit_ > restored)) {
    refuse(
        fmt::format("{} has had output since the state that is being restored, which would be written again", folder_));
  }
  if (!overwrites_) return;
  // First, so that a later checkpoint is never resumed without its output.
  if (last_commit_ > restored) note_commit(restored);
  for (const std::string& path : after_restored) files_.remove(path);
  for (const FileInfo& file : foreign) {
    if (label_of(file, part_prefix)) overwritten_.push_back(file.path);
  }
}

void OutputFolderClaim::lock() {
  create_durable_folder(files_, folder_, FolderAccess::usual);
  lock_ = files_.try_lock(folder_);
  if (lock_) return;
  const std::string problem = fmt::format("another job or sink is writing to {}", folder_);
  // It may be an earlier attempt that has not noticed yet that it was given up.
  if (context_.task.attempt.number > 1) throw Outage(problem);
  throw Error(problem + "\n  Give each output a folder of its own.");
}

void OutputFolderClaim::require_commit(CheckpointId checkpoint) const {
  if (last_commit() >= checkpoint) return;
  throw Error(
      fmt::format("{} no longer holds the output that this run had committed\n"
                  "  Put it back, with its .flow- file, or start over with --fresh.",
                  folder_));
}

void OutputFolderClaim::note_commit(CheckpointId checkpoint) {
  // Before the marker, which lets a run resume beside other files.
  for (const std::string& path : std::exchange(overwritten_, {})) files_.remove(path);
  const std::string marker = marker_path(checkpoint);
  if (std::erase(replaced_, marker) == 0) files_.create(marker);
  // Otherwise a power cut could keep the old marker's removal and lose the new one.
  files_.sync_folder(folder_);
  for (const std::string& path : std::exchange(replaced_, {marker})) files_.remove(path);
  files_.sync_folder(folder_);
  last_commit_ = checkpoint;
}

std::string OutputFolderClaim::marker_path(CheckpointId checkpoint) const {
  return committed_path(folder_, fmt::format("{}{:0{}x}-{}", marker_prefix, context_.recovery.owner, owner_digits,
                                             static_cast<std::uint64_t>(checkpoint)));
}

}  // namespace flow
