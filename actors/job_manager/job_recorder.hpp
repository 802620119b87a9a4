#pragma once

#include <string>
#include <vector>

#include "actors/job_manager/execution_graph.hpp"
#include "actors/job_manager/rate_window.hpp"
#include "libflow/platform/environment.hpp"
#include "libflow/time/time_zone.hpp"
#include "messages/job_details.hpp"

namespace flow {

/// Keeps a job's `JobDetails` from what its JobMaster hears and does.
class JobRecorder {
 public:
  JobRecorder(JobId job, const JobGraph& graph, const Clock& clock);

  void set_status(JobStatus status);
  void add_failure(const std::string& message);
  std::string last_failure() const { return details_.failures.empty() ? "" : details_.failures.back().message; }
  /// `counted_before` has an entry for each vertex.
  void begin_attempt(const JobGraph& graph, const ExecutionGraph& tasks, std::vector<Counters> counted_before);
  /// Takes over the tasks' states, and their counters where those are newer than their metrics.
  void look_at(const ExecutionGraph& tasks);
  /// Of a task in the latest attempt.
  void add(ReportMetrics report);

  /// Adds a moment to the history.
  void tick();
  /// Up to date, with its findings.
  const JobDetails& details(const CheckpointHistory& checkpoints);

 private:
  void sum_up(VertexId id);

  const Clock& clock_;
  TimeZone zone_;
  JobDetails details_;
  std::vector<Counters> counted_before_;
  /// For each vertex and subtask.
  std::vector<std::vector<RateWindow>> rates_;
};

}  // namespace flow
