#include "actors/web/rest_pages.hpp"

#include <algorithm>

#include <boost/json/src.hpp>

#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

namespace json = boost::json;

json::value overview(const std::vector<JobOverview>& jobs, const std::vector<TaskManagerOverview>& task_managers) {
  std::uint64_t slots = 0;
  std::uint64_t free_slots = 0;
  for (const TaskManagerOverview& each : task_managers) {
    slots += each.resources.slots;
    free_slots += each.free_slots;
  }
  const auto count = [&](JobStatus status) {
    return std::ranges::count(jobs, status, [](const JobOverview& job) { return job.latest.status; });
  };
  return {{"taskmanagers", task_managers.size()},
          {"slots-total", slots},
          {"slots-available", free_slots},
          {"jobs-running",
           std::ranges::count_if(jobs, [](const JobOverview& job) { return !is_terminal(job.latest.status); })},
          {"jobs-finished", count(JobStatus::finished) + count(JobStatus::stopped)},
          {"jobs-cancelled", count(JobStatus::canceled)},
          {"jobs-failed", count(JobStatus::failed)}};
}

json::value entry_for(const JobOverview& job) {
  const JobStatus status = job.latest.status == JobStatus::stopped ? JobStatus::finished : job.latest.status;
  return {{"jid", to_string(job.latest.job)},
          {"name", job.name},
          {"state", to_string(status)},
          {"start-time", job.submitted.millis()}};
}

json::value entry_for(const TaskManagerOverview& task_manager) {
  const Resources& has = task_manager.resources;
  return {{"id", task_manager.address},
          {"slotsNumber", has.slots},
          {"freeSlots", task_manager.free_slots},
          {"hardware", {{"cpuCores", has.cores}, {"physicalMemory", has.memory_bytes}}}};
}

json::object list_of(std::string_view name, const auto& items) {
  json::array entries;
  for (const auto& item : items) entries.push_back(entry_for(item));
  return {{name, std::move(entries)}};
}

}  // namespace

std::optional<std::string> rest_page(std::string_view path, const JobList& jobs, const TaskManagerList& task_managers) {
  if (path == "/" || path == "/overview") return json::serialize(overview(jobs.jobs, task_managers.task_managers));
  if (path == "/jobs/overview") return json::serialize(list_of("jobs", jobs.jobs));
  if (path == "/taskmanagers") return json::serialize(list_of("taskmanagers", task_managers.task_managers));
  return std::nullopt;
}

}  // namespace flow
