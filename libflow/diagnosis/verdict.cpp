#include "libflow/diagnosis/verdict.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/diagnosis/diagnosis.hpp"
#include "libflow/report/job_words.hpp"
#include "libflow/report/time_words.hpp"

namespace flow {
namespace {

std::string waits_of(const JobDetails& job) {
  const TimeZone zone = zone_of(job.graph);
  std::string text;
  for (std::size_t index = 0; index < job.vertices.size(); ++index) {
    if (const std::optional<Wait>& wait = job.vertices[index].totals.wait)
      text += describe(job.graph.vertices[index].name, *wait, zone) + "\n";
  }
  return text;
}

}  // namespace

std::string verdict(const JobDetails& job) {
  std::string text = fmt::format("job {} ({}) is {} after {}\n", to_string(job.job), job.graph.name,
                                 to_string(job.status), roughly(job.now - job.started));
  if (job.status == JobStatus::created) return text + "It waits for slots.\n  Add TaskManagers, or end other jobs.\n";

  const bool has_failed = job.status == JobStatus::failed || job.status == JobStatus::restarting;
  if (has_failed && !job.failures.empty()) {
    text += "error: " + job.failures.back().message + "\n";
  } else if (!std::ranges::contains(job.findings, Severity::warning, &Finding::severity)) {
    text += "Nothing is wrong with it.\n";
  }
  for (const Finding& finding : job.findings)
    text += (finding.severity == Severity::warning ? "warning: " : "note: ") + to_string(finding) + "\n";
  return job.status == JobStatus::running ? text + waits_of(job) : text;
}

}  // namespace flow
