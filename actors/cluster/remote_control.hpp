#pragma once

#include <memory>
#include <string>

#include "messages/cluster_messages.hpp"
#include "messages/dispatcher_messages.hpp"
#include "messages/job_details.hpp"

namespace flow {

class ClusterNode;

/// What the `flow` command can ask of a cluster. Each call returns when its work is done, or throws an `Error`.
class RemoteControl {
 public:
  explicit RemoteControl(const std::string& job_manager);
  RemoteControl(const RemoteControl&) = delete;
  RemoteControl& operator=(const RemoteControl&) = delete;
  ~RemoteControl();

  std::vector<JobOverview> jobs();
  std::vector<TaskManagerOverview> task_managers();
  /// By its id, the start of that, or its name. Of several with one name, those that have not ended come first.
  JobStatusChanged find(const std::string& job);
  std::string log_of(JobId job);
  /// Throws if the job ended before the JobManager last started.
  JobDetails details_of(JobId job);

  /// Returns how the job has ended.
  JobStatusChanged end(const CancelJob& request);
  /// Returns its folder.
  std::string take_savepoint(JobId job);
  /// Returns the job's status once it runs at the new parallelism, or has ended.
  JobStatusChanged rescale(JobId job, std::uint32_t parallelism);

 private:
  template <class Condition>
  JobStatusChanged await(JobId job, Condition is_met);

  std::unique_ptr<ClusterNode> node_;
};

}  // namespace flow
