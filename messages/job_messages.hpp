#pragma once

// Between a Client and the JobManager.
//
//   SubmitJob           -> JobStatusChanged for each change, and any JobWarning
//   RequestJobProgress  -> JobProgress
//   CancelJob           -> CancellationSuccess or CancellationFailure

#include <optional>
#include <string>
#include <vector>

#include "messages/checkpoint.hpp"
#include "messages/ids.hpp"
#include "messages/job_graph.hpp"
#include "messages/status.hpp"

namespace flow {

struct SubmitJob {
  JobId job{};
  JobGraph graph;
  RecoveryPlan recovery = {};
};

/// From the job's JobMaster to the JobManager, which passes it on to the Client.
struct JobStatusChanged {
  JobId job{};
  JobStatus status = JobStatus::created;
  /// For each vertex, the sum over its subtasks.
  std::vector<Counters> counters = {};
  std::optional<Failure> failure = {};
  /// The folder of a stopped job's savepoint.
  std::string savepoint = {};
  /// How many of the records read were read before the checkpoint that this attempt started from.
  std::uint64_t resumed_after = 0;
};

struct RequestJobProgress {
  JobId job{};
};

struct JobProgress {
  JobId job{};
  std::vector<Counters> counters;
};

/// Something that the user should know now. From a subtask, by way of the JobManager, to the Client.
struct JobWarning {
  Attempt attempt;
  std::string text;
};

struct CancelJob {
  JobId job{};
  /// If the job is running, it first takes a savepoint and commits its output so far.
  bool with_savepoint = false;
};

/// The job is being canceled; `JobStatusChanged` says when that is done.
struct CancellationSuccess {
  JobId job{};
};

/// The job is unknown, has ended, or is already committing its last output.
struct CancellationFailure {
  JobId job{};
  std::string reason;
};

}  // namespace flow
