#include "actors/job_manager/announcer.hpp"

#include <algorithm>

namespace flow {
namespace {

/// In a process that was suspended, everything seems to have stood still until the next metrics have come.
constexpr int sightings_to_confirm = 3;
constexpr int calls_to_forget = std::chrono::minutes(10) / metrics_interval;

bool is_told_otherwise(const Finding& finding, const JobDetails& job) {
  const auto any_subtask = [&](const auto& holds) {
    return std::ranges::any_of(job.vertices, [&](const VertexDetails& vertex) {
      return std::ranges::any_of(vertex.subtasks, holds, &SubtaskDetails::metrics);
    });
  };
  // Each restart has a warning of its own, and a finite job ends with its share of late records.
  if (finding.ailment == Ailment::restarts) return true;
  if (finding.ailment == Ailment::late_records)
    return !any_subtask([](const TaskMetrics& metrics) { return metrics.input && metrics.input->endless; });
  return any_subtask([&](const TaskMetrics& metrics) {
    return std::ranges::count(metrics.findings, finding.cause, &Finding::cause) > 0;
  });
}

}  // namespace

std::vector<std::string> Announcer::news_in(const JobDetails& job) {
  std::vector<std::string> news;
  for (const Finding& finding : job.findings) {
    if (finding.severity != Severity::warning) continue;
    Sighting& sighting = sightings_[{finding.ailment, finding.vertex}];
    sighting.calls_since = 0;
    if (sighting.count == sightings_to_confirm) continue;
    if (++sighting.count == sightings_to_confirm && !is_told_otherwise(finding, job))
      news.push_back(to_string(finding));
  }
  for (auto& [subject, sighting] : sightings_) {
    const int unseen = sighting.calls_since++;
    if (unseen >= (sighting.count == sightings_to_confirm ? calls_to_forget : 1)) sighting = {};
  }
  return news;
}

}  // namespace flow
