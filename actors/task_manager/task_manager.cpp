#include "actors/task_manager/task_manager.hpp"

#include "actors/plain_actor.hpp"
#include "actors/task_manager/subtask.hpp"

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

  ~TaskManager() {
    host_.network->withdraw({config_.address});
    abandon_tasks();
  }

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg& down) { on_down(down); });
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    return registering();
  }

 private:
  Interface::behavior_type registering() {
    id_ = static_cast<TaskManagerId>(host_.environment.random.next());
    ask_to_register();
    return {
        [this](const AcknowledgeRegistration& acknowledgement) { become_operational_if(acknowledgement.id == id_); },
        // These can only come from a JobManager that has been given up, or be about tasks that are gone.
        ignore<Heartbeat>,
        ignore<TaskUpdateResult>,
        ignore<SubmitTask>,
        ignore<StartTask>,
        ignore<CancelTask>,
        ignore<FailTask>,
        ignore<TriggerCheckpoint>,
        ignore<CheckpointComplete>,
        ignore<UpdateTaskExecutionState>,
        [this](Tick) { tick(&TaskManager::ask_to_register); },
    };
  }

  Interface::behavior_type operational() {
    return {
        ignore<AcknowledgeRegistration>,
        [this](const Heartbeat&) { missed_heartbeats_ = 0; },
        [this](const TaskUpdateResult& result) { cancel_if_refused(result); },
        [this](SubmitTask& request) { submit(std::move(request)); },
        [this](const StartTask& order) { pass_on(order); },
        [this](const CancelTask& order) { cancel(order); },
        [this](const FailTask& order) { pass_on<caf::message_priority::high>(order); },
        [this](const TriggerCheckpoint& order) { pass_on(order); },
        [this](const CheckpointComplete& order) { pass_on(order); },
        [this](UpdateTaskExecutionState& update) { report(std::move(update)); },
        [this](Tick) { tick(&TaskManager::send_heartbeat); },
    };
  }

  void tick(void (TaskManager::*duty)()) {
    self_->delayed_send(self_, heartbeat_interval, Tick{});
    (this->*duty)();
  }

  void ask_to_register() {
    self_->send(host_.network->find<JobManagerActor>({config_.job_manager}),
                RegisterTaskManager{id_, config_.address, config_.resources});
  }

  void become_operational_if(bool acknowledged) {
    if (!acknowledged) return;
    job_manager_ = sender_as<JobManagerActor>(self_);
    self_->monitor(job_manager_);
    missed_heartbeats_ = 0;
    self_->become(operational());
  }

  void send_heartbeat() {
    if (++missed_heartbeats_ > max_missed_heartbeats) {
      return_to_registering();
    } else {
      self_->send(job_manager_, Heartbeat{id_, config_.address});
    }
  }

  void return_to_registering() {
    self_->demonitor(job_manager_.address());
    job_manager_ = nullptr;
    abandon_tasks();
    self_->become(registering());
  }

  void submit(SubmitTask request) {
    const TaskId task = request.task;
    if (tasks_.contains(task)) return;
    const auto program = config_.programs.find(request.graph.program);
    if (program == config_.programs.end()) {
      report_end(task, ExecutionState::failed,
                 "the TaskManager at " + config_.address + " does not have the job's code");
      return;
    }
    const SubtaskActor subtask =
        spawn_subtask(self_->system(), host_, {std::move(request), program->second, self_, job_manager_});
    self_->monitor(subtask);
    host_.network->publish({config_.address, task}, caf::actor_cast<caf::strong_actor_ptr>(subtask));
    tasks_.emplace(task, subtask);
  }

  template <caf::message_priority Priority = caf::message_priority::normal, class Order>
  void pass_on(const Order& order) {
    if (const auto task = tasks_.find(order.task); task != tasks_.end()) self_->send<Priority>(task->second, order);
  }

  void cancel(const CancelTask& order) {
    if (!tasks_.contains(order.task)) report_end(order.task, ExecutionState::canceled);
    pass_on<caf::message_priority::high>(order);
  }

  void cancel_if_refused(const TaskUpdateResult& result) {
    if (!result.accepted) pass_on<caf::message_priority::high>(CancelTask{result.task});
  }

  void report(UpdateTaskExecutionState update) {
    if (!tasks_.contains(update.task)) return;
    if (is_terminal(update.state)) forget(update.task);
    self_->send(job_manager_, std::move(update));
  }

  void report_end(const TaskId& task, ExecutionState state, std::string cause = {}) {
    self_->send(job_manager_, UpdateTaskExecutionState{.task = task, .state = state, .cause = std::move(cause)});
  }

  void on_down(const caf::down_msg& down) {
    if (job_manager_ == down.source) return return_to_registering();
    const auto task = std::ranges::find_if(tasks_, [&](const auto& entry) { return entry.second == down.source; });
    if (task == tasks_.end()) return;
    // A kill comes from outside, so it says nothing of the job's code, however often it is repeated.
    const Fault fault = down.reason == caf::exit_reason::kill ? Fault::outage : Fault::doubtful;
    report({.task = task->first,
            .state = ExecutionState::failed,
            .cause = "its actor ended without a word",
            .blame = {.origin = {}, .fault = fault}});
  }

  void forget(const TaskId& task) {
    host_.network->withdraw({config_.address, task});
    self_->demonitor(tasks_.at(task).address());
    tasks_.erase(task);
  }

  void abandon_tasks() {
    while (!tasks_.empty()) {
      const TaskId task = tasks_.begin()->first;
      pass_on<caf::message_priority::high>(CancelTask{task});
      forget(task);
    }
  }

  Interface::pointer self_;
  Host host_;
  TaskManagerConfig config_;
  TaskManagerId id_{};
  /// Empty while registering.
  JobManagerActor job_manager_;
  int missed_heartbeats_ = 0;
  std::map<TaskId, SubtaskActor> tasks_;
};

}  // namespace

TaskManagerActor spawn_task_manager(caf::actor_system& system, const Host& host, TaskManagerConfig config) {
  return system.spawn<PlainActor<TaskManager>>(host, std::move(config));
}

}  // namespace flow
