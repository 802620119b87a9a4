#include "actors/cluster/remote_control.hpp"

#include "actors/cluster/cluster_node.hpp"
#include "actors/cluster/conversation.hpp"
#include "actors/cluster/job_polling.hpp"
#include "actors/dispatcher/dispatcher.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {

RemoteControl::RemoteControl(const std::string& job_manager)
    : node_(std::make_unique<ClusterNode>(read_key(key_file()), 1)) {
  node_->dial_job_manager(job_manager);
}

RemoteControl::~RemoteControl() = default;

std::vector<JobOverview> RemoteControl::jobs() { return ask<JobList>(*node_, dispatcher_address, ListJobs{}).jobs; }

std::vector<TaskManagerOverview> RemoteControl::task_managers() {
  return ask<TaskManagerList>(*node_, job_manager_address, ListTaskManagers{}).task_managers;
}

JobStatusChanged RemoteControl::find(const std::string& job) {
  std::vector<JobOverview> matches = jobs();
  std::erase_if(matches, [&](const JobOverview& known) {
    return job.empty() || (known.name != job && !to_string(known.latest.job).starts_with(job));
  });
  if (matches.empty())
    throw Error("the cluster has no job \"" + job + "\"\n  `flow list --all` shows those that it has.");
  const auto has_ended = [](const JobOverview& known) { return is_terminal(known.latest.status); };
  if (std::ranges::all_of(matches, has_ended)) return matches.back().latest;
  std::erase_if(matches, has_ended);
  if (matches.size() > 1)
    throw Error("\"" + job + "\" could mean several jobs\n  Give its id, which `flow list` shows.");
  return matches.front().latest;
}

std::string RemoteControl::log_of(JobId job) {
  return ask<JobLog>(*node_, dispatcher_address, RequestJobLog{job}).text;
}

JobDetails RemoteControl::details_of(JobId job) {
  return ask<JobDetails>(*node_, job_manager_address, RequestJobDetails{job});
}

template <class Condition>
JobStatusChanged RemoteControl::await(JobId job, Condition is_met) {
  return poll_job(job, [this] { return jobs(); }, std::move(is_met));
}

JobStatusChanged RemoteControl::end(const CancelJob& request) {
  ask<CancellationSuccess>(*node_, dispatcher_address, request);
  return await(request.job, [](const JobStatusChanged&) { return false; });
}

std::string RemoteControl::take_savepoint(JobId job) {
  return Conversation(*node_, job_manager_address)
      .ask<SavepointTaken>(TriggerSavepoint{job}, [] { return true; })
      .folder;
}

JobStatusChanged RemoteControl::rescale(JobId job, std::uint32_t parallelism) {
  ask<RescaleBegun>(*node_, job_manager_address, RescaleJob{job, parallelism});
  return await(job, [&, before = std::optional<std::uint32_t>()](const JobStatusChanged& latest) mutable {
    // Its next attempt may get fewer, if another job has taken the slots.
    if (!before) before = latest.attempt;
    return latest.status == JobStatus::running && (latest.parallelism == parallelism || latest.attempt > *before);
  });
}

}  // namespace flow
