#include "actors/dispatcher/state_claim.hpp"

#include <filesystem>

#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/error.hpp"
#include "libflow/options.hpp"

namespace flow {

void require_shared_state(const Launch& launch, const std::string& who) {
  if (local_file_system().find(launch.token)) return;
  throw Error(who + " does not see the job's state folder, " + launch.state_folder +
              "\n  It must be shared: put --state-dir on a mount that every machine has at the same path.");
}

std::unique_ptr<FileLock> claim_state(const Launch& launch) {
  require_shared_state(launch, "the JobManager");
  if (!launch.resumable) return nullptr;
  auto lock = local_file_system().try_lock(launch.state_folder);
  return lock ? std::move(lock) : throw Error("another run of the same job has " + launch.state_folder);
}

void tidy_state(const SubmitJob& job, JobStatus outcome) {
  FileSystem& files = local_file_system();
  if (outcome == JobStatus::finished || !job.launch.resumable) clear_checkpoints(files, job.recovery);
  // The folders go only if they are empty.
  files.remove(job.launch.token);
  files.remove(job.recovery.checkpoints);
  files.remove(job.launch.state_folder);
  const std::filesystem::path state_dir = std::filesystem::path(job.launch.state_folder).parent_path();
  if (state_dir.filename() == Options().state_dir) files.remove(state_dir);
}

}  // namespace flow
