#include "libflow/connectors/output_folder.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

constexpr std::string_view part_prefix = "part-";
constexpr std::size_t run_digits = 16;

/// Only files that flow has named are ever removed.
bool is_part(std::string_view name) {
  const std::size_t run_end = part_prefix.size() + run_digits;
  return name.starts_with(part_prefix) && name.find_first_not_of("0123456789abcdef", part_prefix.size()) == run_end &&
         name[run_end] == '-';
}

}  // namespace

std::string part_name(const TaskId& task, std::uint64_t part, std::string_view extension) {
  return fmt::format("{}{:0{}x}-{}-{}-{:06}.{}", part_prefix, static_cast<std::uint64_t>(task.attempt.job), run_digits,
                     task.attempt.number, task.subtask, part, extension);
}

std::string committed_path(const std::string& folder, const std::string& part_name) {
  return std::filesystem::path(folder) / part_name;
}

std::string unfinished_path(const std::string& folder, const std::string& part_name) {
  return committed_path(folder, "." + part_name);
}

OutputFolderClaim::OutputFolderClaim(FileSystem& files, std::string folder, IfOutputExists if_exists)
    : files_(files), folder_(std::move(folder)) {
  files_.create_folder(folder_, FolderAccess::usual);
  lock_ = files_.try_lock(folder_);
  if (!lock_) {
    throw Error(fmt::format("another job or sink is writing to {}\n  Give each output a folder of its own.", folder_));
  }
  for (const FileInfo& entry : files_.list(folder_)) {
    const std::string name = std::filesystem::path(entry.path).filename();
    if (name.starts_with('.')) {
      if (is_part(name.substr(1))) files_.remove(entry.path);
    } else if (entry.kind == FileKind::folder || if_exists == IfOutputExists::append) {
      continue;
    } else if (if_exists == IfOutputExists::refuse) {
      throw Error(
          fmt::format("{} already holds files, such as {}\n"
                      "  Choose another folder, replace the earlier output with --overwrite, or add to it "
                      "with --append.",
                      folder_, name));
    } else if (is_part(name)) {
      replaced_.push_back(entry.path);
    }
  }
}

void OutputFolderClaim::remove_replaced_output() {
  if (replaced_.empty()) return;
  for (const std::string& path : replaced_) files_.remove(path);
  files_.sync_folder(folder_);
  replaced_.clear();
}

}  // namespace flow
