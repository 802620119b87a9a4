#pragma once

// What a networked cluster adds. Its Dispatcher stands before the JobManager, and keeps what must outlast a client or
// a crash: executables, jobs and their logs.
//
//   OfferExecutable -> RequestChunk, for each Chunk again, and then ExecutableStored; or Refusal
//   RequestChunk    -> Chunk or Refusal
//   FollowJob       -> JobStatusChanged, and from then on all that SubmitJob would bring
//   WorkerOutput    -> OutputShown
//   ListJobs        -> JobList
//   RequestJobLog   -> JobLog

#include <cstdint>
#include <string>
#include <vector>

#include "messages/job_messages.hpp"

namespace flow {

inline constexpr std::size_t max_message_bytes = std::size_t{256} << 20;
inline constexpr std::uint64_t max_executable_bytes = std::uint64_t{2} << 30;
inline constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

struct OfferExecutable {
  Executable executable;
};

struct RequestChunk {
  Executable executable;
  std::uint64_t offset = 0;
};

struct Chunk {
  Bytes bytes;
};

struct ExecutableStored {};

/// From a Client that has lost its connection, and made a new one.
struct FollowJob {
  JobId job{};
};

/// What a worker process has printed, on its way to the job's Client. Its sender waits for the answer, so a slow
/// terminal slows the job down.
struct WorkerOutput {
  Attempt attempt;
  bool is_error = false;
  std::string text;
};

struct OutputShown {
  JobId job{};
};

/// To a Client that follows its job again: it was away for so long that the job has printed on without it.
struct OutputMissed {};

struct ListJobs {};

struct JobOverview {
  std::string name;
  Timestamp submitted;
  JobStatusChanged latest;
  std::uint32_t restarts = 0;
};

/// Oldest first, with those that have ended.
struct JobList {
  std::vector<JobOverview> jobs;
};

struct RequestJobLog {
  JobId job{};
};

struct JobLog {
  std::string text;
};

}  // namespace flow
