#include "libflow/report/job_words.hpp"

#include <fmt/core.h>

namespace flow {

std::string to_string(JobId job) { return fmt::format("{:016x}", static_cast<std::uint64_t>(job)); }

std::string_view to_string(JobStatus status) {
  switch (status) {
    case JobStatus::created: return "CREATED";
    case JobStatus::running: return "RUNNING";
    case JobStatus::restarting: return "RESTARTING";
    case JobStatus::failing: return "FAILING";
    case JobStatus::canceling: return "CANCELLING";
    case JobStatus::finished: return "FINISHED";
    case JobStatus::stopped: return "STOPPED";
    case JobStatus::failed: return "FAILED";
    case JobStatus::canceled: return "CANCELED";
  }
  return {};
}

std::string describe(const JobStatusChanged& change) {
  std::string text(to_string(change.status));
  if (change.status == JobStatus::running)
    text += fmt::format(" at parallelism {}, attempt {}", change.parallelism, change.attempt);
  if (!change.savepoint.empty()) text += " with the savepoint " + change.savepoint;
  if (change.status == JobStatus::failed && change.failure) text += ": " + change.failure->message;
  return text;
}

}  // namespace flow
