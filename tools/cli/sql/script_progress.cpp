#include "tools/cli/sql/script_progress.hpp"

#include <fmt/core.h>

#include "libflow/state/key_hash.hpp"

namespace flow::sql {

ScriptProgress::ScriptProgress(FileSystem& files, std::string state_dir, const std::vector<std::string>& jobs)
    : files_(files),
      state_dir_(std::move(state_dir)),
      folder_(fmt::format("{}/script-{:016x}", state_dir_, digest(jobs))),
      jobs_(jobs.size()) {}

void ScriptProgress::note_finished(std::size_t job) const {
  if (job + 1 == jobs_) return forget();
  create_durable_folder(files_, folder_, FolderAccess::owner_only);
  files_.create(path_of(job));
  files_.sync_folder(folder_);
}

void ScriptProgress::forget() const {
  if (!files_.find(folder_)) return;
  for (const FileInfo& file : files_.list(folder_)) files_.remove(file.path);
  files_.remove(folder_);
  files_.remove(state_dir_);
}

}  // namespace flow::sql
