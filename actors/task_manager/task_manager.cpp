#include "actors/task_manager/task_manager.hpp"

#include <set>

#include <caf/send.hpp>

#include "actors/plain_actor.hpp"

namespace flow {
namespace {

class TaskManager {
 public:
  using Interface = TaskManagerActor;

  TaskManager(Interface::pointer self, Host host, TaskManagerConfig config)
      : self_(self), host_(std::move(host)), config_(std::move(config)) {
    host_.network->publish({config_.address}, self_->ctrl());
  }
  TaskManager(const TaskManager&) = delete;
  TaskManager& operator=(const TaskManager&) = delete;
  ~TaskManager() { host_.network->withdraw({config_.address}); }

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg& down) { on_down(down.source); });
    // While it registers, all else comes from a JobManager that has been given up, or is about tasks that are gone.
    self_->set_default_handler([](caf::scheduled_actor*, caf::message_view&) { return caf::message(); });
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    return registering();
  }

 private:
  struct Worker {
    std::unique_ptr<LaunchedWorker> launched;
    std::set<TaskId> tasks = {};
    /// Empty until it has started.
    WorkerActor actor = {};
    std::vector<caf::message> held_orders = {};
  };

  Interface::behavior_type registering() {
    id_ = static_cast<TaskManagerId>(host_.environment.random.next());
    ask_to_register();
    return {
        Interface::behavior_type::unsafe_init(),
        caf::behavior{
            [this](const AcknowledgeRegistration& acknowledgement) { become_operational(acknowledgement); },
            [this](const Connected& news) { note(news); },
            [this](Tick) { tick(&TaskManager::ask_to_register); },
        },
    };
  }

  Interface::behavior_type operational() {
    return {
        ignore<AcknowledgeRegistration>,
        ignore<Connected>,
        [this](const Heartbeat&) { missed_heartbeats_ = 0; },
        [this](const RegistrationLost& news) { return_to_registering_if(news.id == id_, "it had given this one up"); },
        [this](const TaskUpdateResult& result) { cancel_if_refused(result); },
        [this](SubmitTask& request) { submit(std::move(request)); },
        [this](const CancelTask& order) { cancel(order); },
        [this](StartTask& order) { pass_on(std::move(order)); },
        [this](const DrainTask& order) { pass_on(order); },
        [this](FailTask& order) { pass_on(std::move(order)); },
        [this](TriggerCheckpoint& order) { pass_on(std::move(order)); },
        [this](const CheckpointComplete& order) { pass_on(order); },
        [this](NextInputSplit& order) { pass_on(std::move(order)); },
        [this](const PendingSplitsChanged& order) { pass_on(order); },
        [this](const RetireSplit& order) { pass_on(order); },
        [this](const GroupWatermark& order) { pass_on(order); },
        [this](const RequestMetrics& order) { pass_on(order); },
        [this](const WorkerStarted& news) { greet(news.attempt); },
        [this](const WorkerEnded& news) { mourn(news); },
        [this](UpdateTaskExecutionState& update) { report(std::move(update)); },
        [this](AcknowledgeCheckpoint& report) { relay_after_output(std::move(report)); },
        [this](SplitsDiscovered& report) { self_->send(job_manager_, std::move(report)); },
        [this](const RequestNextInputSplit& report) { self_->send(job_manager_, report); },
        [this](const SplitEnded& report) { self_->send(job_manager_, report); },
        [this](const ReportWatermark& report) { self_->send(job_manager_, report); },
        [this](const ReportCounters& report) { self_->send(job_manager_, report); },
        [this](ReportMetrics& report) { self_->send(job_manager_, std::move(report)); },
        [this](const JobWarning& report) { self_->send(job_manager_, report); },
        [this](Tick) { tick(&TaskManager::send_heartbeat); },
    };
  }

  void tick(void (TaskManager::*duty)()) {
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    (this->*duty)();
  }

  void ask_to_register() {
    if (!host_.network->connect(config_.job_manager, self_->ctrl())) return;
    self_->send(host_.network->find<JobManagerActor>({config_.job_manager}),
                RegisterTaskManager{id_, config_.address, config_.resources});
  }

  void note(const Connected& news) {
    if (std::exchange(connection_failure_, news.failure) != news.failure && !news.failure.empty())
      host_.log(news.failure);
    ask_to_register();
  }

  void become_operational(const AcknowledgeRegistration& acknowledgement) {
    if (acknowledgement.id != id_) return;
    host_.log("registered with the JobManager as " + config_.address);
    job_manager_ = sender_as<JobManagerActor>(self_);
    self_->monitor(job_manager_);
    patience_ = acknowledgement.patience;
    missed_heartbeats_ = 0;
    self_->become(operational());
  }

  void send_heartbeat() {
    return_to_registering_if(++missed_heartbeats_ > patience_, "it has fallen silent");
    self_->send(job_manager_, Heartbeat{id_, config_.address});
  }

  void return_to_registering_if(bool lost, const std::string& why) {
    if (!lost) return;
    host_.log("the JobManager is lost, and all tasks are canceled: " + why);
    self_->demonitor(job_manager_.address());
    job_manager_ = nullptr;
    while (!workers_.empty()) dismiss(workers_.begin()->first);
    self_->become(registering());
  }

  void submit(SubmitTask request) {
    Worker& worker = workers_[request.task.attempt];
    if (!worker.launched) worker.launched = config_.launcher->launch(request, self_);
    if (worker.tasks.insert(request.task).second) pass_on(std::move(request));
  }

  void greet(const Attempt& attempt) {
    const auto found = workers_.find(attempt);
    if (found == workers_.end() || found->second.actor) return;
    Worker& worker = found->second;
    worker.actor = sender_as<WorkerActor>(self_);
    self_->monitor(worker.actor);
    for (caf::message& order : std::exchange(worker.held_orders, {}))
      send_untyped(self_, worker.actor, std::move(order));
  }

  /// Null unless the task is here and has not ended.
  Worker* worker_of(const TaskId& task) {
    const auto found = workers_.find(task.attempt);
    return found != workers_.end() && found->second.tasks.contains(task) ? &found->second : nullptr;
  }

  template <class Order>
  void pass_on(Order order) {
    Worker* worker = worker_of(order.task);
    if (worker == nullptr) return;
    if (worker->actor) return self_->send(worker->actor, std::move(order));
    worker->held_orders.push_back(caf::make_message(std::move(order)));
  }

  void cancel(const CancelTask& order) {
    Worker* worker = worker_of(order.task);
    if (worker == nullptr)
      return self_->send(job_manager_, UpdateTaskExecutionState{order.task, ExecutionState::canceled});
    worker->launched->hurry();
    pass_on(order);
  }

  void cancel_if_refused(const TaskUpdateResult& result) {
    if (!result.accepted && worker_of(result.task) != nullptr) cancel({result.task});
  }

  void report(UpdateTaskExecutionState update) {
    const TaskId task = update.task;
    Worker* worker = worker_of(task);
    if (worker == nullptr) return;
    if (!is_terminal(update.state)) return self_->send(job_manager_, std::move(update));
    if (update.with_worker) update.cause = "the worker at " + config_.address + " " + update.cause;
    relay_after_output(std::move(update));
    worker->tasks.erase(task);
    if (worker->tasks.empty()) dismiss(task.attempt);
  }

  /// A checkpoint must not complete, nor a job end, while rows that were printed before could still be lost.
  template <class Report>
  void relay_after_output(Report report) {
    Worker* worker = worker_of(report.task);
    if (worker == nullptr) return;
    worker->launched->after_output(
        [from = caf::actor_cast<caf::actor>(self_), to = caf::actor_cast<caf::actor>(job_manager_),
         message = caf::make_message(std::move(report))] { caf::send_as(from, to, message); });
  }

  void mourn(const WorkerEnded& news) {
    const auto found = workers_.find(news.attempt);
    if (found == workers_.end()) return;
    for (const TaskId& task : std::set(found->second.tasks)) {
      report({.task = task,
              .state = ExecutionState::failed,
              .cause = news.how,
              .blame = {.origin = {}, .fault = news.fault},
              .with_worker = true});
    }
  }

  void dismiss(Attempt attempt) {
    const auto entry = workers_.extract(attempt);
    const WorkerActor& actor = entry.mapped().actor;
    if (!actor) return;
    self_->demonitor(actor.address());
    self_->send_exit(actor, caf::exit_reason::user_shutdown);
  }

  void on_down(const caf::actor_addr& actor) {
    return_to_registering_if(job_manager_ == actor, "its connection has ended");
    for (const auto& [attempt, worker] : workers_) {
      if (worker.actor == actor) worker.launched->give_up();
    }
  }

  Interface::pointer self_;
  Host host_;
  TaskManagerConfig config_;
  TaskManagerId id_{};
  /// Empty while registering.
  JobManagerActor job_manager_;
  std::string connection_failure_;
  int patience_ = 0;
  int missed_heartbeats_ = 0;
  std::map<Attempt, Worker> workers_;
};

}  // namespace

TaskManagerActor spawn_task_manager(caf::actor_system& system, const Host& host, TaskManagerConfig config) {
  return system.spawn<PlainActor<TaskManager>>(host, std::move(config));
}

}  // namespace flow
