#pragma once

// Between a Client and the JobManager.
//
//   SubmitJob           -> JobStatusChanged for each change, and any JobWarning
//   RequestJobProgress  -> JobProgress
//   CancelJob           -> CancellationSuccess or CancellationFailure
//   TriggerSavepoint    -> SavepointTaken or Refusal
//   RescaleJob          -> RescaleBegun or Refusal

#include <optional>
#include <string>
#include <vector>

#include "messages/checkpoint.hpp"
#include "messages/ids.hpp"
#include "messages/job_graph.hpp"
#include "messages/launch.hpp"
#include "messages/status.hpp"

namespace flow {

struct SubmitJob {
  JobId job{};
  JobGraph graph;
  RecoveryPlan recovery = {};
  Launch launch = {};
};
BOOST_DESCRIBE_STRUCT(RecoveryPlan, (),
                      (interval, checkpoints, savepoints, start_from, supersedes, after_attempt, lineage))
BOOST_DESCRIBE_STRUCT(SubmitJob, (), (job, graph, recovery, launch))

/// From the job's JobMaster to the JobManager, which passes it on to the Client.
struct JobStatusChanged {
  JobId job{};
  JobStatus status = JobStatus::created;
  /// For each vertex, the sum over its subtasks.
  std::vector<Counters> counters = {};
  std::optional<Failure> failure = {};
  /// The folder of the savepoint that the job was stopped or drained with.
  std::string savepoint = {};
  /// How many of the records read were read before the checkpoint that this attempt started from.
  std::uint64_t resumed_after = 0;
  std::uint32_t attempt = 0;
  /// Lower than is wanted while the cluster lacks slots.
  std::uint32_t parallelism = 0;
  std::uint32_t wanted_parallelism = 0;
};
BOOST_DESCRIBE_STRUCT(InputPlace, (), (source, split, offset))
BOOST_DESCRIBE_STRUCT(Failure, (), (message, place))
BOOST_DESCRIBE_STRUCT(JobStatusChanged, (),
                      (job, status, counters, failure, savepoint, resumed_after, attempt, parallelism,
                       wanted_parallelism))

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
  /// Before that, its sources end where they are, so every window and timer fires. The job then counts as finished.
  bool drain = false;
  /// A job that is restarting takes its savepoint once it runs again. Otherwise it is canceled without one.
  bool awaits_restart = false;
};
BOOST_DESCRIBE_STRUCT(CancelJob, (), (job, with_savepoint, drain, awaits_restart))

/// The job is being canceled; `JobStatusChanged` says when that is done.
struct CancellationSuccess {
  JobId job{};
};

/// The job is unknown, has ended, or is already committing its last output.
struct CancellationFailure {
  JobId job{};
  std::string reason;
};

/// The job goes on.
struct TriggerSavepoint {
  JobId job{};
};

struct SavepointTaken {
  std::string folder;
};

/// The job takes a checkpoint, and starts again from that.
struct RescaleJob {
  JobId job{};
  std::uint32_t parallelism = 1;
};

struct RescaleBegun {};

struct Refusal {
  std::string reason;
};

}  // namespace flow
