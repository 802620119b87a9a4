#include "libflow/diagnosis/diagnosis.hpp"

#include <algorithm>
#include <tuple>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/error.hpp"

namespace flow {

TimeZone zone_of(const JobGraph& graph) {
  try {
    return graph.time_zone == TimeZone().name() ? TimeZone() : TimeZone::named(graph.time_zone);
  } catch (const Error&) {
    return {};
  }
}

std::vector<Finding> diagnose(const JobDetails& job, const TimeZone& zone) {
  Examination examination(job, zone);
  for (const VertexDetails& vertex : job.vertices) {
    for (const SubtaskDetails& subtask : vertex.subtasks) {
      for (const Finding& finding : subtask.metrics.findings) examination.add(finding);
    }
  }
  examine_recovery(examination);
  examine_lateness(examination);
  if (job.status == JobStatus::running) {
    examine_load(examination);
    examine_stalls(examination);
  }

  std::vector<Finding> findings = examination.findings();
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.severity != Severity::warning, finding.ailment, finding.vertex);
  });
  return findings;
}

}  // namespace flow
