#include "actors/dispatcher/job_store.hpp"

#include <algorithm>

#include "actors/storage/user_folders.hpp"
#include "libflow/checkpoint/stored_file.hpp"
#include "libflow/report/job_words.hpp"
#include "libflow/types/layout.hpp"

namespace flow {

JobStore::JobStore(std::filesystem::path folder) : folder_(std::move(folder)) {
  create_private_folder(folder_);
  lock_ = local_file_system().try_lock(folder_);
  if (!lock_) {
    throw Error("another JobManager is running, and has " + folder_.string() +
                "\n  Stop it, or give this one its own --state-dir.");
  }
}

std::vector<StoredJob> JobStore::load() const {
  std::vector<StoredJob> jobs;
  for (const FileInfo& file : local_file_system().list(folder_)) {
    if (!file.path.ends_with(".job")) continue;
    try {
      jobs.push_back(unpack<StoredJob>(read_stored_file(local_file_system(), file.path).at(0), file.path));
    } catch (const Error& error) {
      throw Error(std::string(error.what()) +
                  "\n  To start without that job, move the file away, and submit it again.");
    }
  }
  std::ranges::sort(jobs, {}, &StoredJob::submitted);
  return jobs;
}

void JobStore::save(const StoredJob& job) const {
  FileSystem& files = local_file_system();
  const std::filesystem::path unfinished = folder_ / ".unfinished";
  files.remove(unfinished);
  write_stored_file(files, unfinished, std::vector{pack(job)});
  std::filesystem::rename(unfinished, path_of(job.submission.job, ".job"));
  files.sync_folder(folder_);
}

void JobStore::remove(JobId job) const {
  log_of(job).remove();
  local_file_system().remove(path_of(job, ".job"));
}

LogFile JobStore::log_of(JobId job) const { return LogFile(path_of(job, ".log")); }

std::filesystem::path JobStore::path_of(JobId job, const char* extension) const {
  return folder_ / (to_string(job) + extension);
}

}  // namespace flow
