#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "actors/storage/log_file.hpp"
#include "libflow/platform/file_system.hpp"
#include "messages/job_messages.hpp"

namespace flow {

/// What a JobManager keeps of a job. A member may be added, but none changed or removed.
struct StoredJob {
  SubmitJob submission;
  Timestamp submitted;
  /// Stored only when it is terminal, or the wanted parallelism has changed.
  JobStatusChanged latest;
  /// It has been told to end, so a crash must not let it run on.
  std::optional<CancelJob> ending = {};
  std::uint32_t restarts = 0;
  /// It has printed rows that its client has not shown.
  bool has_missed_output = false;
};
BOOST_DESCRIBE_STRUCT(StoredJob, (), (submission, submitted, latest, ending, restarts, has_missed_output))

/// A folder with a file and a log for each job. All calls block, and may throw.
class JobStore {
 public:
  /// Throws an `Error` if another JobManager has the folder.
  explicit JobStore(std::filesystem::path folder);

  /// Oldest first.
  std::vector<StoredJob> load() const;
  void save(const StoredJob& job) const;
  void remove(JobId job) const;
  LogFile log_of(JobId job) const;

 private:
  std::filesystem::path path_of(JobId job, const char* extension) const;

  std::filesystem::path folder_;
  std::unique_ptr<FileLock> lock_;
};

}  // namespace flow
