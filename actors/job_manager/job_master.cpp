#include "actors/job_manager/job_master.hpp"

#include <fmt/core.h>

#include "actors/background.hpp"
#include "actors/job_manager/alignment_groups.hpp"
#include "actors/job_manager/checkpoint_coordinator.hpp"
#include "actors/job_manager/execution_graph.hpp"
#include "actors/job_manager/restart_policy.hpp"
#include "actors/job_manager/split_dispatcher.hpp"
#include "actors/plain_actor.hpp"
#include "libflow/checkpoint/checkpoint_store.hpp"

namespace flow {
namespace {

/// A checkpoint that has not moved for this long, while no record has either, earns a warning.
constexpr std::chrono::seconds stall_time{120};

class JobMaster {
 public:
  using Interface = JobMasterActor;

  JobMaster(Interface::pointer self, Host host, JobManagerActor job_manager, SubmitJob job)
      : self_(self),
        host_(std::move(host)),
        job_manager_(std::move(job_manager)),
        graph_(std::move(job.graph)),
        plan_(std::move(job.recovery)),
        attempt_{job.job, plan_.after_attempt},
        checkpoints_(graph_, plan_) {}

  Interface::behavior_type start() {
    prepare_attempt();
    self_->delayed_send(self_, stall_time, Tick{});
    return {
        [this](const SlotsGranted& grant) { deploy(grant.slots); },
        [this](const SlotsRefused& refusal) { fail_for_want_of_slots(refusal); },
        [this](const TaskManagerLost& loss) { lose(loss.address); },
        [this](const UpdateTaskExecutionState& update) { apply(update); },
        [this](const CancelJob& request) { cancel(request); },
        [this](const RequestJobProgress&) {
          self_->send(sender_as<ClientActor>(self_), JobProgress{attempt_.job, counters()});
        },
        [this](SplitsDiscovered& discovered) { add_splits(std::move(discovered)); },
        [this](const RequestNextInputSplit& request) { serve_split(request.task); },
        [this](const SplitEnded& news) { note_end(news); },
        [this](const ReportWatermark& report) { align(report); },
        [this](AcknowledgeCheckpoint& acknowledgement) { count(std::move(acknowledgement)); },
        [this](const ReportCounters& report) { record(report); },
        [this](AttemptPrepared& prepared) { ask_for_slots(std::move(prepared)); },
        [this](const CheckpointPublished&) { complete_checkpoint(); },
        [this](const StorageFailed& failure) { give_up_on_storage(failure); },
        [this](const CheckpointDue& due) { note_due(due); },
        [this](RestartDue) { prepare_attempt(); },
        [this](Tick) { watch_checkpoint(); },
    };
  }

 private:
  /// All that lasts for one attempt only.
  struct Deployment {
    Deployment(const JobGraph& graph, Attempt attempt, const std::vector<Address>& slots)
        : tasks(graph, attempt, slots), splits(graph), alignment(graph) {}

    ExecutionGraph tasks;
    SplitDispatcher splits;
    AlignmentGroups alignment;
    bool started = false;
    bool checkpoint_due = false;
    /// Its last checkpoint is complete.
    bool committing = false;
  };

  void prepare_attempt() {
    if (status_ != JobStatus::created && status_ != JobStatus::restarting) return;
    if (plan_.checkpoints.empty() && plan_.start_from.empty()) return ask_for_slots({attempt_.number + 1});
    use_storage(
        [plan = plan_, previous = attempt_.number](FileSystem& files) { return begin_attempt(files, plan, previous); });
  }

  void ask_for_slots(AttemptPrepared prepared) {
    at_storage_ = false;
    if (is_ending()) return move_on_if_tasks_have_ended();
    attempt_.number = prepared.number;
    if (const auto refusal = checkpoints_.start_from(std::move(prepared.checkpoint), prepared.highest_id))
      return fail({*refusal});
    self_->send(job_manager_, RequestSlots{attempt_.job, slots_needed(graph_), status_ == JobStatus::restarting});
  }

  void deploy(const std::vector<Address>& slots) {
    if (is_ending() || deployment_) return;
    deployment_.emplace(graph_, attempt_, slots);
    set_status(JobStatus::running);
    for (const ExecutionVertex& vertex : deployment_->tasks.vertices()) {
      deployment_->tasks.transition(vertex.task, ExecutionState::deploying);
      order(vertex, SubmitTask{vertex.task, graph_, slots, plan_.lineage.owner, checkpoints_.restore_for(vertex.task)});
    }
  }

  void apply(const UpdateTaskExecutionState& update) {
    record({update.task, update.counters});
    const bool in_turn = deployment_ && (update.state != ExecutionState::finished || deployment_->committing);
    const bool accepted = in_turn && deployment_->tasks.transition(update.task, update.state);
    self_->send(sender_as<TaskManagerActor>(self_), TaskUpdateResult{update.task, accepted});
    if (!accepted) return;

    const std::string& name = graph_[update.blame.receiver.value_or(update.task.vertex)].name;
    if (update.state == ExecutionState::failed) {
      fail({fmt::format("\"{}\" failed: {}", name, update.cause), deployment_->splits.place_of(update.blame.origin)},
           update.blame.fault);
    } else if (update.state == ExecutionState::canceled) {
      fail({fmt::format("\"{}\" was stopped by its TaskManager", name)}, Fault::outage);
    } else if (deployment_->tasks.all_are(ExecutionState::ready)) {
      start_tasks();
    }
    checkpoint_if_called_for();
    move_on_if_tasks_have_ended();
  }

  void start_tasks() {
    for (const ExecutionVertex& vertex : deployment_->tasks.vertices()) order(vertex, StartTask{vertex.task});
    deployment_->started = true;
    schedule_checkpoint();
  }

  void schedule_checkpoint() {
    if (plan_.interval > Duration(0)) self_->delayed_send(self_, plan_.interval, CheckpointDue{attempt_});
  }

  void note_due(const CheckpointDue& due) {
    if (!deployment_ || due.attempt != attempt_) return;
    deployment_->checkpoint_due = true;
    checkpoint_if_called_for();
  }

  void checkpoint_if_called_for() {
    if (status_ != JobStatus::running || !deployment_->started || deployment_->committing ||
        checkpoints_.pending() != nullptr)
      return;
    const bool drained = deployment_->tasks.all_are(ExecutionState::drained);
    if (drained) stopping_ = false;
    if (!drained && !stopping_ && !deployment_->checkpoint_due) return;
    deployment_->checkpoint_due = false;
    const CheckpointOrder checkpoint =
        checkpoints_.begin(attempt_, host_.environment.clock.now(), drained || stopping_, stopping_);
    savepoint_ = stopping_ ? checkpoint.folder : "";
    for (const ExecutionVertex& vertex : deployment_->tasks.vertices()) {
      if (graph_[vertex.task.vertex].kind == VertexKind::source)
        order(vertex, TriggerCheckpoint{vertex.task, checkpoint});
    }
  }

  void count(AcknowledgeCheckpoint acknowledgement) {
    if (status_ != JobStatus::running || !checkpoints_.acknowledge(std::move(acknowledgement))) return;
    if (checkpoints_.pending()->folder.empty()) return complete_checkpoint();
    use_storage([plan = plan_, checkpoint = *checkpoints_.pending()](FileSystem& files) {
      publish(files, plan, checkpoint);
      return CheckpointPublished{};
    });
  }

  // Only now may sinks commit: whatever happens next, the job will never go back before this checkpoint.
  void complete_checkpoint() {
    at_storage_ = false;
    const Checkpoint& checkpoint = checkpoints_.complete();
    restarts_.note_checkpoint(records_read(checkpoint));
    if (status_ != JobStatus::running) return move_on_if_tasks_have_ended();
    deployment_->committing = checkpoints_.closing();
    for (const ExecutionVertex& vertex : deployment_->tasks.vertices()) {
      order(vertex, CheckpointComplete{vertex.task, checkpoint.id, checkpoints_.closing()});
    }
    schedule_checkpoint();
    checkpoint_if_called_for();
  }

  void watch_checkpoint() {
    self_->delayed_send(self_, stall_time, Tick{});
    const std::optional<TaskId> awaited = checkpoints_.awaited();
    const auto progress = std::pair(awaited, counters());
    if (std::exchange(last_seen_, progress) != progress || !awaited) return;
    warn(fmt::format(
        "a checkpoint is waiting for \"{}\", and no record is moving\n  Output is committed when it goes on.",
        graph_[awaited->vertex].name));
  }

  template <class Work>
  void use_storage(Work work) {
    at_storage_ = true;
    in_background(self_->system(), host_, self_->ctrl(), self_->ctrl(),
                  [work, &files = host_.environment.files] { return caf::make_message(work(files)); });
  }

  void give_up_on_storage(const StorageFailed& failure) {
    at_storage_ = false;
    fail({failure.cause}, failure.fault);
    move_on_if_tasks_have_ended();
  }

  void add_splits(SplitsDiscovered discovered) {
    if (is_current(discovered.task)) notify_readers(deployment_->splits.add(std::move(discovered)));
  }

  void serve_split(const TaskId& reader) {
    if (is_current(reader)) notify_readers(deployment_->splits.request(reader));
  }

  void note_end(const SplitEnded& news) {
    if (is_current(news.task)) notify_readers(deployment_->splits.note(news));
  }

  void notify_readers(SplitDispatcher::Notices notices) {
    for (auto& notice : notices) std::visit([this](auto& message) { tell_reader(std::move(message)); }, notice);
  }

  void align(const ReportWatermark& report) {
    if (!is_current(report.task)) return;
    for (const GroupWatermark& notice : deployment_->alignment.note(report)) tell_reader(notice);
  }

  template <class Message>
  void tell_reader(Message message) {
    const Address& task_manager = deployment_->tasks.find(message.task)->task_manager;
    const auto reader = host_.network->find<SubtaskActor>({task_manager, message.task});
    self_->send(reader, std::move(message));
  }

  void record(const ReportCounters& report) {
    if (deployment_) deployment_->tasks.set_counters(report.task, report.counters);
  }

  void cancel(const CancelJob& request) {
    const auto client = sender_as<ClientActor>(self_);
    if ((deployment_ && deployment_->committing) || status_ == JobStatus::failing || is_terminal(status_)) {
      self_->send(client, CancellationFailure{attempt_.job, "the job is already ending"});
      return;
    }
    self_->send(client, CancellationSuccess{attempt_.job});
    if (request.with_savepoint && status_ == JobStatus::running) {
      stopping_ = true;
      checkpoint_if_called_for();
    } else if (!is_ending()) {
      stop_tasks(JobStatus::canceling);
    }
  }

  void fail_for_want_of_slots(const SlotsRefused& refusal) {
    fail({fmt::format("the job needs {} slots, and {} are free\n  Lower its parallelism, or add TaskManagers.",
                      refusal.needed, refusal.free)});
  }

  void lose(const Address& task_manager) {
    if (!deployment_) return;
    bool had_tasks = false;
    for (const ExecutionVertex& vertex : deployment_->tasks.vertices()) {
      if (vertex.task_manager == task_manager)
        had_tasks |= deployment_->tasks.transition(vertex.task, ExecutionState::failed);
    }
    if (had_tasks) fail({fmt::format("the TaskManager at {} was lost", task_manager)}, Fault::outage);
    move_on_if_tasks_have_ended();
  }

  /// Only an attempt's first failure counts: the others follow from it.
  void fail(Failure failure, Fault fault = Fault::certain) {
    if (is_ending() || restart_delay_) return;
    const std::string place = failure.message + (failure.place ? std::to_string(failure.place->offset) : "");
    restart_delay_ = restarts_.delay_after(fault, place, records_read(counters()));
    if (restart_delay_) {
      warn(failure.message + "\n  The job starts again from its last checkpoint.");
    } else {
      failure_ = std::move(failure);
    }
    stop_tasks(restart_delay_ ? JobStatus::restarting : JobStatus::failing);
  }

  void stop_tasks(JobStatus status) {
    set_status(status);
    if (deployment_) {
      for (const ExecutionVertex& vertex : deployment_->tasks.vertices()) {
        if (deployment_->tasks.transition(vertex.task, ExecutionState::canceling))
          order(vertex, CancelTask{vertex.task});
      }
    }
    move_on_if_tasks_have_ended();
  }

  void move_on_if_tasks_have_ended() {
    if (at_storage_ || (deployment_ && !deployment_->tasks.all_have_ended())) return;
    switch (status_) {
      case JobStatus::running: return set_status(savepoint_.empty() ? JobStatus::finished : JobStatus::stopped);
      case JobStatus::failing: return set_status(JobStatus::failed);
      case JobStatus::canceling: return set_status(JobStatus::canceled);
      case JobStatus::restarting: return schedule_restart();
      default: return;
    }
  }

  void schedule_restart() {
    if (!restart_delay_) return;
    self_->delayed_send(self_, *std::exchange(restart_delay_, std::nullopt), RestartDue{});
    checkpoints_.abandon();
    deployment_.reset();
  }

  void set_status(JobStatus status) {
    status_ = status;
    self_->send(job_manager_, JobStatusChanged{attempt_.job, status, counters(), failure_,
                                               status == JobStatus::stopped ? savepoint_ : "",
                                               records_read(checkpoints_.counted_before())});
  }

  template <class Message>
  void order(const ExecutionVertex& vertex, Message message) {
    self_->send(host_.network->find<TaskManagerActor>({vertex.task_manager}), std::move(message));
  }

  void warn(std::string text) { self_->send(job_manager_, JobWarning{attempt_, std::move(text)}); }
  bool is_ending() const { return status_ >= JobStatus::failing; }
  bool is_current(const TaskId& task) const { return deployment_ && deployment_->tasks.find(task) != nullptr; }

  std::vector<Counters> counters() const {
    if (!deployment_) return {};
    std::vector<Counters> totals = deployment_->tasks.counters();
    for (std::size_t index = 0; index < totals.size(); ++index) totals[index] += checkpoints_.counted_before()[index];
    return totals;
  }

  std::uint64_t records_read(const std::vector<Counters>& counters) const {
    std::uint64_t records = 0;
    for (std::size_t index = 0; index < counters.size(); ++index) {
      if (graph_.vertices[index].kind == VertexKind::source) records += counters[index].records_in;
    }
    return records;
  }

  std::uint64_t records_read(const Checkpoint& checkpoint) const {
    std::vector<Counters> totals;
    for (const OperatorState& saved : checkpoint.operators) {
      totals.emplace_back();
      for (const TaskState& state : saved.subtasks) totals.back() += state.counters;
    }
    return records_read(totals);
  }

  Interface::pointer self_;
  Host host_;
  JobManagerActor job_manager_;
  JobGraph graph_;
  RecoveryPlan plan_;

  JobStatus status_ = JobStatus::created;
  std::optional<Failure> failure_;
  Attempt attempt_;
  /// Empty while the job has no slots.
  std::optional<Deployment> deployment_;

  CheckpointCoordinator checkpoints_;
  /// Something is being read or written in the background. Nothing else is until it is done.
  bool at_storage_ = false;
  /// A stop with a savepoint has been asked for.
  bool stopping_ = false;
  /// The folder of the latest checkpoint, if that is a savepoint.
  std::string savepoint_;
  std::pair<std::optional<TaskId>, std::vector<Counters>> last_seen_;

  RestartPolicy restarts_;
  /// Set from a failure until its attempt's tasks have ended.
  std::optional<Duration> restart_delay_;
};

}  // namespace

JobMasterActor spawn_job_master(caf::actor_system& system, Host host, JobManagerActor job_manager, SubmitJob job) {
  return system.spawn<PlainActor<JobMaster>>(std::move(host), std::move(job_manager), std::move(job));
}

}  // namespace flow
