#include "tools/cli/sql/script_progress.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "libflow/state/key_hash.hpp"

namespace flow::sql {
namespace {

/// The same however the state directory is spelled.
std::string name_for(std::vector<std::string> state_folders) {
  for (std::string& folder : state_folders) folder = std::filesystem::path(folder).filename();
  return fmt::format("script-{:016x}", digest(state_folders));
}

}  // namespace

ScriptProgress::ScriptProgress(FileSystem& files, std::string state_dir, std::vector<std::string> state_folders)
    : files_(files), state_dir_(std::move(state_dir)), jobs_(std::move(state_folders)), name_(name_for(jobs_)) {}

bool ScriptProgress::has_finished(std::size_t job) const {
  // The last job's file stands for all while they are being forgotten.
  return files_.find(path_of(job)) || files_.find(path_of(jobs_.size() - 1)) || receipt_of(job).proves_finished();
}

void ScriptProgress::note_start(std::size_t job) const {
  receipt_of(job).withdraw_others();
  if (jobs_.size() > 1) receipt_of(job).ask();
}

void ScriptProgress::note_finished(std::size_t job) const {
  if (jobs_.size() == 1) return;
  if (!files_.find(path_of(job))) {
    create_durable_folder(files_, folder(), FolderAccess::owner_only);
    files_.create(path_of(job));
    files_.sync_folder(folder());
  }
  job + 1 == jobs_.size() ? forget() : receipt_of(job).discard();
}

void ScriptProgress::forget() const {
  if (jobs_.size() < 2) return;
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    receipt_of(job).discard();
    files_.remove(path_of(job));
  }
  files_.remove(folder());
  files_.remove(state_dir_);
}

}  // namespace flow::sql
