#include "actors/job_manager/job_master.hpp"

#include <set>

#include <fmt/core.h>

#include "actors/job_manager/alignment_groups.hpp"
#include "actors/job_manager/execution_graph.hpp"
#include "actors/job_manager/split_dispatcher.hpp"
#include "actors/plain_actor.hpp"

namespace flow {
namespace {

class JobMaster {
 public:
  using Interface = JobMasterActor;

  JobMaster(Interface::pointer self, Host host, JobManagerActor job_manager, SubmitJob job)
      : self_(self),
        host_(std::move(host)),
        job_manager_(std::move(job_manager)),
        id_(job.job),
        graph_(std::move(job.graph)),
        splits_(graph_),
        alignment_(graph_) {}

  Interface::behavior_type start() {
    return {
        [this](const SlotsGranted& grant) { deploy(grant.slots); },
        [this](const SlotsRefused& refusal) { fail_for_want_of_slots(refusal); },
        [this](const TaskManagerLost& loss) { lose(loss.address); },
        [this](const UpdateTaskExecutionState& update) { apply(update); },
        [this](const CancelJob&) { cancel(); },
        [this](const RequestJobProgress&) { self_->send(sender_as<ClientActor>(self_), JobProgress{id_, counters()}); },
        [this](SplitsDiscovered& discovered) { add_splits(std::move(discovered)); },
        [this](const RequestNextInputSplit& request) { serve_split(request.task); },
        [this](const ReportWatermark& report) { align(report); },
        [this](const AcknowledgeCheckpoint& acknowledgement) { count(acknowledgement); },
        [this](const ReportCounters& report) { record(report); },
    };
  }

 private:
  static constexpr CheckpointId last_checkpoint{1};

  void deploy(const std::vector<Address>& slots) {
    if (status_ != JobStatus::created) return;
    execution_.emplace(graph_, Attempt{id_, 1}, slots);
    set_status(JobStatus::running);
    for (const ExecutionVertex& vertex : execution_->vertices()) {
      execution_->transition(vertex.task, ExecutionState::deploying);
      order(vertex, SubmitTask{vertex.task, graph_, slots});
    }
  }

  void apply(const UpdateTaskExecutionState& update) {
    if (execution_) execution_->set_counters(update.task, update.counters);
    const bool accepted = execution_ && execution_->transition(update.task, update.state);
    self_->send(sender_as<TaskManagerActor>(self_), TaskUpdateResult{update.task, accepted});
    if (!accepted) return;

    const std::string& name = graph_[update.blame.receiver.value_or(update.task.vertex)].name;
    if (update.state == ExecutionState::failed) {
      fail({fmt::format("\"{}\" failed: {}", name, update.cause), splits_.place_of(update.blame.origin)});
    } else if (update.state == ExecutionState::canceled) {
      fail({fmt::format("\"{}\" was stopped by its TaskManager", name)});
    } else if (execution_->all_are(ExecutionState::ready)) {
      for (const ExecutionVertex& vertex : execution_->vertices()) order(vertex, StartTask{vertex.task});
    } else if (execution_->all_are(ExecutionState::drained)) {
      trigger_last_checkpoint();
    }
    end_if_tasks_have();
  }

  void trigger_last_checkpoint() {
    for (const ExecutionVertex& vertex : execution_->vertices()) {
      unacknowledged_.insert(vertex.task);
      if (graph_[vertex.task.vertex].kind == VertexKind::source) {
        order(vertex, TriggerCheckpoint{vertex.task, last_checkpoint});
      }
    }
  }

  // No sink commits until all have prepared, so a job that fails leaves no output that looks whole.
  void count(const AcknowledgeCheckpoint& acknowledgement) {
    if (status_ != JobStatus::running || acknowledgement.checkpoint != last_checkpoint) return;
    if (unacknowledged_.erase(acknowledgement.task) == 0 || !unacknowledged_.empty()) return;
    committing_ = true;
    for (const ExecutionVertex& vertex : execution_->vertices()) {
      order(vertex, CheckpointComplete{vertex.task, last_checkpoint, true});
    }
  }

  void add_splits(SplitsDiscovered discovered) {
    if (is_current(discovered.task)) notify_readers(splits_.add(std::move(discovered)));
  }

  void serve_split(const TaskId& reader) {
    if (is_current(reader)) notify_readers(splits_.request(reader));
  }

  void notify_readers(SplitDispatcher::Notices notices) {
    for (auto& notice : notices) std::visit([this](auto& message) { tell_reader(std::move(message)); }, notice);
  }

  void align(const ReportWatermark& report) {
    if (!is_current(report.task)) return;
    for (const GroupWatermark& notice : alignment_.note(report)) tell_reader(notice);
  }

  template <class Message>
  void tell_reader(Message message) {
    const auto reader = host_.network->find<SubtaskActor>({execution_->find(message.task)->task_manager, message.task});
    self_->send(reader, std::move(message));
  }

  void record(const ReportCounters& report) {
    if (execution_) execution_->set_counters(report.task, report.counters);
  }

  void cancel() {
    const auto client = sender_as<ClientActor>(self_);
    if (committing_ || status_ == JobStatus::failing || is_terminal(status_)) {
      self_->send(client, CancellationFailure{id_, "the job is already ending"});
      return;
    }
    self_->send(client, CancellationSuccess{id_});
    stop_tasks(JobStatus::canceling);
  }

  void fail_for_want_of_slots(const SlotsRefused& refusal) {
    fail({fmt::format("the job needs {} slots, and {} are free\n  Lower its parallelism, or add TaskManagers.",
                      refusal.needed, refusal.free)});
  }

  void lose(const Address& task_manager) {
    if (!execution_) return;
    bool had_tasks = false;
    for (const ExecutionVertex& vertex : execution_->vertices()) {
      if (vertex.task_manager == task_manager) had_tasks |= execution_->transition(vertex.task, ExecutionState::failed);
    }
    if (had_tasks) fail({fmt::format("the TaskManager at {} was lost", task_manager)});
    end_if_tasks_have();
  }

  /// Only the first failure counts: the others follow from it.
  void fail(Failure failure) {
    if (status_ > JobStatus::running) return;
    failure_ = std::move(failure);
    stop_tasks(JobStatus::failing);
  }

  void stop_tasks(JobStatus status) {
    if (status_ > JobStatus::running) return;
    set_status(status);
    if (execution_) {
      for (const ExecutionVertex& vertex : execution_->vertices()) {
        if (execution_->transition(vertex.task, ExecutionState::canceling)) order(vertex, CancelTask{vertex.task});
      }
    }
    end_if_tasks_have();
  }

  void end_if_tasks_have() {
    if (is_terminal(status_) || (execution_ && !execution_->all_have_ended())) return;
    switch (status_) {
      case JobStatus::failing: set_status(JobStatus::failed); break;
      case JobStatus::canceling: set_status(JobStatus::canceled); break;
      default: set_status(JobStatus::finished);
    }
  }

  void set_status(JobStatus status) {
    status_ = status;
    self_->send(job_manager_, JobStatusChanged{id_, status, counters(), failure_});
  }

  template <class Message>
  void order(const ExecutionVertex& vertex, Message message) {
    self_->send(host_.network->find<TaskManagerActor>({vertex.task_manager}), std::move(message));
  }

  bool is_current(const TaskId& task) const { return execution_ && execution_->find(task) != nullptr; }
  std::vector<Counters> counters() const { return execution_ ? execution_->counters() : std::vector<Counters>(); }

  Interface::pointer self_;
  Host host_;
  JobManagerActor job_manager_;
  JobId id_;
  JobGraph graph_;

  JobStatus status_ = JobStatus::created;
  std::optional<Failure> failure_;
  /// Empty until the job has slots.
  std::optional<ExecutionGraph> execution_;
  SplitDispatcher splits_;
  AlignmentGroups alignment_;
  std::set<TaskId> unacknowledged_;
  bool committing_ = false;
};

}  // namespace

JobMasterActor spawn_job_master(caf::actor_system& system, Host host, JobManagerActor job_manager, SubmitJob job) {
  return system.spawn<PlainActor<JobMaster>>(std::move(host), std::move(job_manager), std::move(job));
}

}  // namespace flow
