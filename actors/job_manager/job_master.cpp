#include "actors/job_manager/job_master.hpp"

#include <fmt/core.h>

#include "actors/background.hpp"
#include "actors/job_manager/announcer.hpp"
#include "actors/job_manager/checkpoint_coordinator.hpp"
#include "actors/job_manager/deployment.hpp"
#include "actors/job_manager/failover.hpp"
#include "actors/job_manager/job_recorder.hpp"
#include "actors/plain_actor.hpp"
#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/plan/scaling.hpp"

namespace flow {
namespace {

constexpr const char* already_ending = "the job is already ending";

class JobMaster {
 public:
  using Interface = JobMasterActor;

  JobMaster(Interface::pointer self, Host host, JobManagerActor job_manager, SubmitJob job)
      : self_(self),
        host_(std::move(host)),
        job_manager_(std::move(job_manager)),
        graph_(std::move(job.graph)),
        plan_(std::move(job.recovery)),
        launch_(std::move(job.launch)),
        wanted_parallelism_(graph_.parallelism),
        attempt_{job.job, plan_.after_attempt},
        checkpoints_(graph_, plan_, host_.environment.clock),
        recorder_(job.job, graph_, host_.environment.clock) {}

  Interface::behavior_type start() {
    prepare_attempt();
    self_->delayed_send(self_, metrics_interval, Tick{});
    return {
        [this](SlotsGranted& grant) { deploy(std::move(grant)); },
        [this](const SlotsLacking& lack) { complain(lack); },
        [this](SlotsAvailable) { want(&CheckpointAgenda::rescale); },
        [this](const TaskManagerLost& loss) { lose(loss.address); },
        [this](const UpdateTaskExecutionState& update) { apply(update); },
        [this](const CancelJob& request) { cancel(request); },
        [this](const RequestJobProgress&) { answer_sender(self_, JobProgress{attempt_.job, counters()}); },
        [this](const RequestJobDetails&) { answer_sender(self_, details()); },
        [this](const TriggerSavepoint&) { take_savepoint(); },
        [this](const RescaleJob& request) { rescale(request.parallelism); },
        [this](SplitsDiscovered& discovered) { serve(std::move(discovered)); },
        [this](const RequestNextInputSplit& request) { serve(request); },
        [this](const SplitEnded& news) { serve(news); },
        [this](const ReportWatermark& report) { serve(report); },
        [this](const ReportCounters& report) { serve(report); },
        [this](ReportMetrics& report) { record(std::move(report)); },
        [this](AcknowledgeCheckpoint& acknowledgement) { count(std::move(acknowledgement)); },
        [this](AttemptPrepared& prepared) { ask_for_slots(std::move(prepared)); },
        [this](const CheckpointPublished&) { complete_checkpoint(); },
        [this](const StorageFailed& failure) { give_up_on_storage(failure); },
        [this](const CheckpointDue& due) { note_due(due); },
        [this](RestartDue) { prepare_attempt(); },
        [this](Tick) { observe(); },
    };
  }

 private:
  // Starting an attempt.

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
      return fail({Failure{*refusal}});
    request_slots();
  }

  void request_slots() {
    RequestSlots request{attempt_.job, slots_needed(at_parallelism(graph_, wanted_parallelism_))};
    request.serial = ++slot_requests_;
    if (has_run()) request.least = slots_needed(at_parallelism(graph_, 1));
    agenda_.rescale = false;
    awaits_slots_ = true;
    self_->send(job_manager_, request);
  }

  void complain(const SlotsLacking& lack) {
    const std::string text = fmt::format("the job needs {} slots, and {} are free\n  ", lack.needed, lack.free);
    if (lack.refused) return fail({Failure{text + "Lower its parallelism, or add TaskManagers."}});
    warn(text + "It waits for more.");
  }

  void deploy(SlotsGranted grant) {
    if (is_ending() || grant.serial != slot_requests_) return;
    awaits_slots_ = false;
    std::vector<Address>& slots = grant.slots;
    graph_ = at_parallelism(graph_, wanted_parallelism_);
    if (slots.size() < slots_needed(graph_)) graph_ = at_parallelism(graph_, static_cast<std::uint32_t>(slots.size()));
    if (graph_.parallelism < wanted_parallelism_) {
      warn(fmt::format("the job goes on at parallelism {}, until there are slots for {}", graph_.parallelism,
                       wanted_parallelism_));
    }
    deployment_.emplace(graph_, attempt_, std::move(slots), [this](const Address& task_manager, caf::message order) {
      send_untyped(self_, host_.network->find<caf::actor>({task_manager}), std::move(order));
    });
    recorder_.begin_attempt(graph_, deployment_->tasks(), checkpoints_.counted_before());
    set_status(JobStatus::running);
    deployment_->submit([this](SubmitTask& request) {
      request.owner = plan_.lineage.owner;
      request.restore = checkpoints_.restore_for(request.task);
      request.launch = launch_;
    });
  }

  void apply(const UpdateTaskExecutionState& update) {
    const bool accepted = deployment_ && deployment_->apply(update);
    answer_sender(self_, TaskUpdateResult{update.task, accepted});
    if (!accepted) return;
    if (update.state == ExecutionState::failed || update.state == ExecutionState::canceled) {
      fail(failover_.trouble_in(update, graph_, *deployment_));
    } else if (update.state == ExecutionState::ready && deployment_->started()) {
      failover_.note_tasks_started();
      if (agenda_.draining) deployment_->drain();
      schedule_checkpoint();
    }
    checkpoint_if_called_for();
    move_on_if_tasks_have_ended();
  }

  template <class Report>
  void serve(Report report) {
    if (deployment_) deployment_->serve(std::move(report));
  }

  // What users ask for.

  void cancel(const CancelJob& request) {
    if (is_closing()) return answer_sender(self_, CancellationFailure{attempt_.job, already_ending});
    answer_sender(self_, CancellationSuccess{attempt_.job});
    if (request.drain && !is_ending()) {
      want(status_ == JobStatus::running ? &CheckpointAgenda::drain : &CheckpointAgenda::draining);
    } else if (request.with_savepoint &&
               (status_ == JobStatus::running || (request.awaits_restart && has_run() && !is_ending()))) {
      want(&CheckpointAgenda::stop);
    } else if (!is_ending()) {
      stop_tasks(JobStatus::canceling);
    }
  }

  void take_savepoint() {
    if (status_ != JobStatus::running) return answer_sender(self_, Refusal{"the job is not running just now"});
    savepoint_askers_.push_back(sender_as<caf::actor>(self_));
    want(&CheckpointAgenda::savepoint);
  }

  void rescale(std::uint32_t parallelism) {
    if (is_closing() || is_ending()) return answer_sender(self_, Refusal{already_ending});
    answer_sender(self_, RescaleBegun{});
    wanted_parallelism_ = std::max(parallelism, 1U);
    set_status(status_);
    if (awaits_slots_) return request_slots();
    if (graph_.parallelism != wanted_parallelism_) want(&CheckpointAgenda::rescale);
  }

  // Checkpoints.

  void schedule_checkpoint() {
    if (plan_.interval > Duration(0))
      self_->delayed_send(self_, plan_.interval, CheckpointDue{attempt_, checkpoints_.highest_id()});
  }

  void note_due(const CheckpointDue& due) {
    if (deployment_ && due.attempt == attempt_ && due.after == checkpoints_.highest_id())
      want(&CheckpointAgenda::periodic);
  }

  void want(bool CheckpointAgenda::* wish) {
    agenda_.*wish = true;
    checkpoint_if_called_for();
  }

  void checkpoint_if_called_for() {
    if (status_ != JobStatus::running || !deployment_->started() || deployment_->committing() ||
        checkpoints_.pending() != nullptr)
      return;
    const std::optional<Occasion> occasion = agenda_.next(deployment_->tasks().all_are(ExecutionState::drained));
    if (occasion) deployment_->trigger(checkpoints_.begin(attempt_, *occasion));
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
    const Occasion occasion = checkpoints_.occasion();
    failover_.note_checkpoint(checkpoints_.records_read_by(checkpoint));
    agenda_.note_complete(occasion);
    if (is_savepoint(occasion)) answer_savepoint_askers(SavepointTaken{checkpoint.folder});
    if (status_ != JobStatus::running) return move_on_if_tasks_have_ended();
    deployment_->complete(checkpoint.id, ends_the_attempt(occasion));
    if (occasion == Occasion::stop || occasion == Occasion::drained) savepoint_ = checkpoint.folder;
    if (occasion == Occasion::before_drain) deployment_->drain();
    if (occasion == Occasion::periodic) schedule_checkpoint();
    checkpoint_if_called_for();
  }

  template <class Answer>
  void answer_savepoint_askers(const Answer& answer) {
    agenda_.savepoint = false;
    for (const caf::actor& asker : std::exchange(savepoint_askers_, {})) send_untyped(self_, asker, answer);
  }

  template <class Work>
  void use_storage(Work work) {
    at_storage_ = true;
    in_background(self_->system(), host_, self_->ctrl(), self_->ctrl(),
                  [work, &files = host_.environment.files] { return caf::make_message(work(files)); });
  }

  // Metrics.

  void observe() {
    self_->delayed_send(self_, metrics_interval, Tick{});
    recorder_.tick();
    for (std::string& text : announcer_.news_in(details())) warn(std::move(text));
    if (deployment_) deployment_->request_metrics();
  }

  void record(ReportMetrics report) {
    if (deployment_ && deployment_->tasks().find(report.task) != nullptr) recorder_.add(std::move(report));
  }

  const JobDetails& details() {
    if (deployment_) recorder_.look_at(deployment_->tasks());
    return recorder_.details(checkpoints_.history());
  }

  // Failures, and the end of an attempt.

  void give_up_on_storage(const StorageFailed& failure) {
    at_storage_ = false;
    fail({Failure{failure.cause}, failure.fault});
    move_on_if_tasks_have_ended();
  }

  void lose(const Address& task_manager) {
    if (deployment_ && deployment_->lose(task_manager))
      fail({Failure{fmt::format("the TaskManager at {} was lost", task_manager)}, Fault::outage});
    move_on_if_tasks_have_ended();
  }

  void fail(const Trouble& trouble) {
    if (is_ending() || !failover_.take(trouble, checkpoints_.records_read_in(counters()))) return;
    recorder_.add_failure(trouble.failure.message);
    if (failover_.fatal_failure()) return stop_tasks(JobStatus::failing);
    warn(trouble.failure.message + "\n  The job starts again from its last checkpoint.");
    stop_tasks(JobStatus::restarting);
  }

  void stop_tasks(JobStatus status) {
    set_status(status);
    if (deployment_) deployment_->cancel();
    move_on_if_tasks_have_ended();
  }

  void move_on_if_tasks_have_ended() {
    if (at_storage_ || (deployment_ && !deployment_->tasks().all_have_ended())) return;
    switch (status_) {
      case JobStatus::running: return conclude(checkpoints_.occasion());
      case JobStatus::failing: return set_status(JobStatus::failed);
      case JobStatus::canceling: return set_status(JobStatus::canceled);
      case JobStatus::restarting:
        if (const auto delay = failover_.take_delay()) restart_after(*delay);
        return;
      default: return;
    }
  }

  void conclude(Occasion last) {
    if (last != Occasion::rescale) return set_status(last == Occasion::stop ? JobStatus::stopped : JobStatus::finished);
    set_status(JobStatus::restarting);
    restart_after(Duration(0));
  }

  void restart_after(Duration delay) {
    self_->delayed_send(self_, delay, RestartDue{});
    checkpoints_.abandon(recorder_.last_failure());
    if (deployment_) recorder_.look_at(deployment_->tasks());
    deployment_.reset();
    savepoint_.clear();
    agenda_.periodic = false;
  }

  void set_status(JobStatus status) {
    status_ = status;
    recorder_.set_status(status);
    const std::optional<Failure>& failure = failover_.fatal_failure();
    if (is_terminal(status)) {
      checkpoints_.abandon(failure ? failure->message : "the job was canceled");
      self_->send(job_manager_, details());
    }
    if (status != JobStatus::running) answer_savepoint_askers(Refusal{"the job stopped running before it was taken"});
    self_->send(job_manager_,
                JobStatusChanged{attempt_.job, status, counters(), failure, is_terminal(status) ? savepoint_ : "",
                                 checkpoints_.records_read_in(checkpoints_.counted_before()), attempt_.number,
                                 graph_.parallelism, wanted_parallelism_});
  }

  void warn(std::string text) { self_->send(job_manager_, JobWarning{attempt_, std::move(text)}); }
  bool has_run() const { return status_ == JobStatus::restarting || plan_.after_attempt > 0; }
  bool is_ending() const { return status_ >= JobStatus::failing; }

  /// It is too late to choose how the job ends.
  bool is_closing() const {
    const bool commits_for_good =
        deployment_ && deployment_->committing() && checkpoints_.occasion() != Occasion::rescale;
    return commits_for_good || status_ == JobStatus::failing || is_terminal(status_);
  }

  std::vector<Counters> counters() const {
    return deployment_ ? checkpoints_.with_earlier(deployment_->tasks().counters()) : std::vector<Counters>();
  }

  Interface::pointer self_;
  Host host_;
  JobManagerActor job_manager_;
  /// At the parallelism of the latest attempt.
  JobGraph graph_;
  RecoveryPlan plan_;
  Launch launch_;
  std::uint32_t wanted_parallelism_;

  JobStatus status_ = JobStatus::created;
  Attempt attempt_;
  std::uint32_t slot_requests_ = 0;
  bool awaits_slots_ = false;
  /// Empty while the job has no slots.
  std::optional<Deployment> deployment_;

  CheckpointCoordinator checkpoints_;
  CheckpointAgenda agenda_;
  std::vector<caf::actor> savepoint_askers_;
  /// The one that the job is ending with.
  std::string savepoint_;
  /// Something is being read or written in the background. Nothing else is until it is done.
  bool at_storage_ = false;

  JobRecorder recorder_;
  Announcer announcer_;
  Failover failover_;
};

}  // namespace

JobMasterActor spawn_job_master(caf::actor_system& system, Host host, JobManagerActor job_manager, SubmitJob job) {
  return system.spawn<PlainActor<JobMaster>>(std::move(host), std::move(job_manager), std::move(job));
}

}  // namespace flow
