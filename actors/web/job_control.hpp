#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include <caf/fwd.hpp>

#include "messages/cluster_messages.hpp"
#include "messages/dispatcher_messages.hpp"
#include "messages/job_details.hpp"

namespace flow {

class Network;

struct KnownJob {
  JobOverview overview;
  JobDetails details;
  /// False for a job that ended before the JobManager last started. `details` then has only what the overview says.
  bool is_detailed = true;
};

/// What the web port can ask of a JobManager in its own process. Any thread may call it, and each call blocks. It
/// throws an `Error` if the JobManager refuses, and an `Outage` if that does not answer.
class JobControl {
 public:
  using JobLister = std::function<std::vector<JobOverview>()>;

  /// For a cluster, whose Dispatcher keeps the list of jobs.
  JobControl(caf::actor_system& system, std::shared_ptr<Network> network);
  /// For a local job, which has no Dispatcher.
  JobControl(caf::actor_system& system, std::shared_ptr<Network> network, Address job_manager, JobLister list_jobs);

  bool is_local() const { return list_local_jobs_ != nullptr; }

  /// Oldest first.
  std::vector<JobOverview> jobs() const;
  KnownJob look_into(JobOverview job) const;
  std::vector<TaskManagerOverview> task_managers() const;

  /// Returns once the job has begun to end.
  void end(const CancelJob& request) const;
  /// Returns how the job has ended.
  JobStatusChanged await_end(JobId job, const std::stop_token& give_up) const;
  /// Returns its folder.
  std::string take_savepoint(JobId job, const std::stop_token& give_up) const;

 private:
  template <class Answer, class Question>
  Answer ask(const Address& address, Question question) const;

  caf::actor_system& system_;
  std::shared_ptr<Network> network_;
  Address job_manager_;
  JobLister list_local_jobs_;
};

}  // namespace flow
