#include "actors/storage/state_claim.hpp"

#include <filesystem>
#include <thread>

#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/checkpoint/job_token.hpp"
#include "libflow/error.hpp"
#include "libflow/options.hpp"

namespace flow {

namespace {

void require_shared_state(JobId job, const Launch& launch, const std::string& who) {
  if (local_file_system().find(token_path(launch.state_folder, job))) return;
  throw Error(who + " does not see the job's state folder, " + launch.state_folder +
              "\n  It must be shared: put --state-dir on a mount that every machine has at the same path.");
}

}  // namespace

void require_shared_folders(JobId job, const Launch& launch) {
  require_shared_state(job, launch, "its machine");
  for (const std::string& folder : launch.output_folders) {
    if (local_file_system().find(token_path(folder, job))) continue;
    throw Error("its machine does not see the output folder " + folder +
                " as the client did\n  It must be shared, at the same path, and not be emptied while the job runs.");
  }
}

std::unique_ptr<FileLock> claim_state(const SubmitJob& job) {
  const Launch& launch = job.launch;
  require_shared_state(job.job, launch, "the JobManager");
  if (!launch.resumable) return nullptr;
  // A second client may have it for a moment, on its way to being refused.
  for (int tries = 0; tries < 50; ++tries, std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (auto lock = local_file_system().try_lock(launch.state_folder)) return lock;
  }
  throw Error("the same job is already running, and has " + launch.state_folder);
}

void tidy_state(const SubmitJob& job, JobStatus outcome) {
  if (outcome == JobStatus::finished || !job.launch.resumable) clear_checkpoints(local_file_system(), job.recovery);
  local_file_system().remove(job.recovery.checkpoints);
  remove_tokens(job);
}

void remove_tokens(const SubmitJob& job) {
  FileSystem& files = local_file_system();
  for (const std::string& folder : job.launch.output_folders) files.remove(token_path(folder, job.job));
  files.remove(token_path(job.launch.state_folder, job.job));
  // The folders go only if they are empty.
  files.remove(job.launch.state_folder);
  const std::filesystem::path state_dir = std::filesystem::path(job.launch.state_folder).parent_path();
  if (state_dir.filename() == Options().state_dir) files.remove(state_dir);
}

}  // namespace flow
