#pragma once

#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace flow {

struct ProcessImage {
  std::string file;
  /// The whole command line.
  std::vector<std::string> words;
  /// Empty for this process's.
  std::string working_folder = {};
  /// As `NAME=value`, beside those that this process has.
  std::vector<std::string> variables = {};
  std::string input = {};
  /// They become its descriptors 1, 2 and so on. It gets no other.
  std::vector<int> descriptors = {};
  /// It is killed when the thread that has started it ends.
  bool dependent = true;
};

/// As exec(3) wants them, with a null at the end.
std::vector<char*> pointers_to(const std::vector<std::string>& texts);

/// Starts a process in a session of its own. If the file cannot be run, that process says why, and exits with 126.
pid_t start_process(const ProcessImage& image);

/// Whether a signal has stopped it.
bool is_suspended(pid_t process);

/// Its status as waitpid(2) gives it, if it has ended. What it has left running in its process group is then killed.
std::optional<int> reap_process(pid_t process);

}  // namespace flow
