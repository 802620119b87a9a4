#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

namespace flow {

/// A program's file, known by its content.
struct Executable {
  /// SHA-256, in hex.
  std::string hash;
  std::uint64_t bytes = 0;
};
BOOST_DESCRIBE_STRUCT(Executable, (), (hash, bytes))

/// How a TaskManager starts a job's worker process: as the user started the job. Empty outside a real cluster.
struct Launch {
  Executable executable;
  /// The whole command line.
  std::vector<std::string> words;
  /// Its standard input.
  std::string input;
  std::string working_folder;
  /// The job's own, as an absolute path.
  std::string state_folder;
  /// Those of its file sinks. The user's process has left a token in each, and in the state folder.
  std::vector<std::string> output_folders;
  /// The same command resumes the job, so one run at a time may have the folder, and its checkpoints outlast a failure.
  bool resumable = false;
  /// No client stays to follow the job.
  bool detached = false;
};
BOOST_DESCRIBE_STRUCT(Launch, (),
                      (executable, words, input, working_folder, state_folder, output_folders, resumable, detached))

}  // namespace flow
