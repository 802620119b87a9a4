#pragma once

#include <memory>
#include <string>

#include "libflow/api/job.hpp"
#include "libflow/options.hpp"
#include "libflow/platform/environment.hpp"
#include "messages/checkpoint.hpp"

namespace flow {

/// One run's hold on its job's state folder. It decides whether the run resumes, and from where.
class StateFolder {
 public:
  /// `program` identifies the executable. Throws an `Error` if another run has the folder, or if it holds an
  /// unfinished run of another executable and the options do not say what to do about that.
  StateFolder(const Job& job, const Options& options, const Environment& environment,
              const std::function<std::string()>& program);
  StateFolder(const StateFolder&) = delete;
  StateFolder& operator=(const StateFolder&) = delete;
  /// Removes the folder if it has come to hold nothing.
  ~StateFolder();

  const RecoveryPlan& plan() const { return plan_; }
  /// Names the folders in which this run, and those that resume it, keep records aside.
  std::string run_name() const;
  /// What to tell the user. Empty if the run starts from nothing.
  const std::string& resume_notice() const { return notice_; }

  /// The job has finished, so there is nothing to resume.
  void clear();

 private:
  void lock();
  void choose_start(const Options& options);
  void start_from(const std::string& path, const Checkpoint& checkpoint, const TimeZone& zone);

  FileSystem& files_;
  std::string state_dir_;
  std::string path_;
  bool made_state_dir_ = false;
  std::unique_ptr<FileLock> lock_;
  RecoveryPlan plan_;
  std::string notice_;
};

}  // namespace flow
