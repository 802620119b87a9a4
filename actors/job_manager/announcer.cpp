#include "actors/job_manager/announcer.hpp"

#include <algorithm>

namespace flow {
namespace {

/// In a process that was suspended, everything seems to have stood still until the next metrics have come.
constexpr int sightings_to_confirm = 3;
constexpr int calls_to_forget = std::chrono::minutes(10) / metrics_interval;

/// A job that is over sooner gives its share of late records as it ends.
constexpr std::chrono::seconds short_job{10};

/// Each restart has a warning of its own, and so has what a subtask finds by itself.
bool is_told_otherwise(const Finding& finding, const JobDetails& job) {
  if (finding.ailment == Ailment::restarts) return true;
  return !job.vertices.empty() &&
         std::ranges::any_of(job.vertices[index_of(finding.vertex)].subtasks, [&](const SubtaskDetails& subtask) {
           return std::ranges::contains(subtask.metrics.findings, finding.ailment, &Finding::ailment);
         });
}

}  // namespace

std::vector<std::string> Announcer::news_in(const JobDetails& job) {
  std::vector<std::string> news;
  for (const Finding& finding : job.findings) {
    if (finding.severity != Severity::warning) continue;
    if (finding.ailment == Ailment::late_records && job.now - job.started < short_job) continue;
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
