#pragma once

// All that a JobMaster knows of its job, for the dashboard, the REST pages, Prometheus and `flow doctor`. The
// JobManager keeps the last details of the jobs that have ended since it started. Times are on its clock.
//
//   RequestJobDetails -> JobDetails or Refusal

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "messages/job_graph.hpp"
#include "messages/metrics_messages.hpp"

namespace flow {

inline constexpr std::size_t most_ended_jobs = 50;

/// Over the last ten seconds, or as many as there have been.
struct Rates {
  Duration span{};
  // Records a second.
  double in = 0;
  double out = 0;
  double late = 0;
  // Shares of the time, from 0 to 1.
  double busy = 0;
  double backpressured = 0;
};

struct SubtaskDetails {
  Address task_manager;
  ExecutionState state = ExecutionState::created;
  TaskMetrics metrics = {};
  Rates rates = {};
  /// When it last gave its metrics. One that is deep in a user's function cannot.
  Timestamp heard;
};

struct VertexDetails {
  /// Of the latest attempt. Empty before the first.
  std::vector<SubtaskDetails> subtasks = {};
  /// Over its subtasks, with what earlier attempts and runs had counted.
  Counters totals = {};
  /// The lowest of its subtasks that are not idle, or the highest if all are.
  Timestamp watermark = Timestamp::min();
  Timestamp watermark_moved;
  /// When its count of records last rose.
  Timestamp last_record;
  /// The longest that it has gone without a record, between two.
  Duration longest_pause{};
  /// For an input that goes on while it has no split open, such as a watched folder: the whole of it, as one split.
  std::optional<SplitMetrics> between_splits = {};
};

enum class CheckpointStatus : std::uint8_t { in_progress, completed, failed };

struct CheckpointDetails {
  CheckpointId id{};
  CheckpointStatus status = CheckpointStatus::in_progress;
  bool is_savepoint = false;
  Timestamp triggered;
  /// So far, if it is in progress.
  Duration duration{};
  std::uint64_t bytes = 0;
  std::uint32_t acknowledged = 0;
  std::uint32_t subtasks = 0;
  /// Empty if it is kept in memory.
  std::string folder = {};
  /// While it is in progress: the operator furthest upstream that has not taken its part.
  std::optional<VertexId> awaited = {};
  std::string failure = {};
};

struct CheckpointHistory {
  /// Zero if the job takes none before its last.
  Duration interval{};
  std::uint64_t completed = 0;
  std::uint64_t failed = 0;
  /// How many attempts have started from one.
  std::uint64_t restored = 0;
  std::optional<CheckpointDetails> latest_completed = {};
  std::optional<CheckpointDetails> latest_savepoint = {};
  std::optional<CheckpointDetails> latest_failed = {};
  /// The last 20, oldest first.
  std::vector<CheckpointDetails> recent = {};
};

struct FailureDetails {
  Timestamp time;
  std::string message;
};

/// One second of a job's life.
struct Moment {
  Timestamp time;
  // Records a second.
  double read = 0;
  double written = 0;
  double late = 0;
  /// How far the lowest watermark of its inputs is behind the clock. Empty if there is none.
  std::optional<Duration> lag = {};
};

struct RequestJobDetails {
  JobId job{};
};

struct JobDetails {
  JobId job{};
  /// At the parallelism of the latest attempt.
  JobGraph graph;
  JobStatus status = JobStatus::created;
  Timestamp started;
  /// When these details were taken, or when the job ended.
  Timestamp now;
  std::uint32_t restarts = 0;
  /// One for each vertex of the graph.
  std::vector<VertexDetails> vertices = {};
  CheckpointHistory checkpoints = {};
  /// The last 20, oldest first.
  std::vector<FailureDetails> failures = {};
  /// The last ten minutes, oldest first.
  std::vector<Moment> history = {};
  /// Warnings first.
  std::vector<Finding> findings = {};
};

}  // namespace flow
