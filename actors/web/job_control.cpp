#include "actors/web/job_control.hpp"

#include "actors/cluster/conversation.hpp"
#include "actors/cluster/job_polling.hpp"
#include "actors/dispatcher/dispatcher.hpp"

namespace flow {
namespace {

constexpr Duration longest_wait = std::chrono::seconds(10);

JobDetails details_from(const JobOverview& job) {
  JobDetails details;
  details.job = job.latest.job;
  details.graph.name = job.name;
  details.graph.parallelism = job.latest.parallelism;
  details.status = job.latest.status;
  details.started = details.now = job.submitted;
  details.restarts = job.restarts;
  return details;
}

}  // namespace

JobControl::JobControl(caf::actor_system& system, std::shared_ptr<Network> network)
    : JobControl(system, std::move(network), job_manager_address, nullptr) {}

JobControl::JobControl(caf::actor_system& system, std::shared_ptr<Network> network, Address job_manager,
                       JobLister list_jobs)
    : system_(system),
      network_(std::move(network)),
      job_manager_(std::move(job_manager)),
      list_local_jobs_(std::move(list_jobs)) {}

template <class Answer, class Question>
Answer JobControl::ask(const Address& address, Question question) const {
  return Conversation(system_, *network_, address)
      .ask<Answer>(std::move(question), Conversation::for_up_to(longest_wait));
}

std::vector<JobOverview> JobControl::jobs() const {
  return is_local() ? list_local_jobs_() : ask<JobList>(dispatcher_address, ListJobs{}).jobs;
}

KnownJob JobControl::look_into(JobOverview job) const {
  try {
    auto details = ask<JobDetails>(job_manager_, RequestJobDetails{job.latest.job});
    return {std::move(job), std::move(details)};
  } catch (const Outage&) {
    throw;
  } catch (const Error&) {
    return {job, details_from(job), false};
  }
}

std::vector<TaskManagerOverview> JobControl::task_managers() const {
  return ask<TaskManagerList>(job_manager_, ListTaskManagers{}).task_managers;
}

void JobControl::end(const CancelJob& request) const {
  ask<CancellationSuccess>(is_local() ? job_manager_ : Address(dispatcher_address), request);
}

JobStatusChanged JobControl::await_end(JobId job, const std::stop_token& give_up) const {
  return poll_job(job, [this] { return jobs(); }, [&](const JobStatusChanged&) { return give_up.stop_requested(); });
}

std::string JobControl::take_savepoint(JobId job, const std::stop_token& give_up) const {
  return Conversation(system_, *network_, job_manager_)
      .ask<SavepointTaken>(TriggerSavepoint{job}, [&] { return !give_up.stop_requested(); })
      .folder;
}

}  // namespace flow
