#pragma once

#include <string>
#include <vector>

#include "libflow/checkpoint/receipt.hpp"

namespace flow::sql {

/// Which of a script's jobs with lasting output have finished, so that a run that was cut short repeats none of them.
/// It keeps an empty file for each in the state directory, until the last has finished. A receipt covers the time
/// between a job's end and that file.
class ScriptProgress {
 public:
  /// `state_folders` are those of the jobs, in their order.
  ScriptProgress(FileSystem& files, std::string state_dir, std::vector<std::string> state_folders);

  bool has_finished(std::size_t job) const;
  void note_start(std::size_t job) const;
  void note_finished(std::size_t job) const;
  void forget() const;

 private:
  std::string folder() const { return state_dir_ + '/' + name_; }
  std::string path_of(std::size_t job) const { return folder() + "/finished-" + std::to_string(job + 1); }
  Receipt receipt_of(std::size_t job) const { return {files_, jobs_[job], name_ + '-' + std::to_string(job + 1)}; }

  FileSystem& files_;
  std::string state_dir_;
  std::vector<std::string> jobs_;
  std::string name_;
};

}  // namespace flow::sql
