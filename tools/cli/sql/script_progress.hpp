#pragma once

#include <string>
#include <vector>

#include "libflow/platform/file_system.hpp"

namespace flow::sql {

/// Which of a script's jobs with lasting output have finished, so that a run that was cut short repeats none of them.
/// It keeps an empty file for each in the state directory, until the last has finished.
class ScriptProgress {
 public:
  /// `jobs` has what tells each from any other, in their order.
  ScriptProgress(FileSystem& files, std::string state_dir, const std::vector<std::string>& jobs);

  bool has_finished(std::size_t job) const { return files_.find(path_of(job)).has_value(); }
  void note_finished(std::size_t job) const;
  void forget() const;

 private:
  std::string path_of(std::size_t job) const { return folder_ + "/finished-" + std::to_string(job + 1); }

  FileSystem& files_;
  std::string state_dir_;
  std::string folder_;
  std::size_t jobs_;
};

}  // namespace flow::sql
