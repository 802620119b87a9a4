#pragma once

// Between a Client and the JobManager.
//
//   SubmitJob           -> JobStatusChanged for each change, and any JobWarning
//   RequestJobProgress  -> JobProgress
//   CancelJob           -> CancellationSuccess or CancellationFailure

#include <optional>
#include <string>
#include <vector>

#include "messages/ids.hpp"
#include "messages/job_graph.hpp"
#include "messages/status.hpp"

namespace flow {

struct SubmitJob {
  JobId job{};
  JobGraph graph;
};

/// From the job's JobMaster to the JobManager, which passes it on to the Client.
struct JobStatusChanged {
  JobId job{};
  JobStatus status = JobStatus::created;
  /// For each vertex, the sum over its subtasks.
  std::vector<Counters> counters = {};
  std::optional<Failure> failure = {};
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
