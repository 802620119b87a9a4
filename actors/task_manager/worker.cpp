#include "actors/task_manager/worker.hpp"

#include <set>

#include "actors/plain_actor.hpp"
#include "actors/task_manager/subtask.hpp"
#include "libflow/plan/program.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

std::string first_difference(const JobGraph& submitted, const JobGraph& own) {
  const auto [theirs, ours] = std::ranges::mismatch(submitted.vertices, own.vertices);
  if (theirs != submitted.vertices.end()) return "at \"" + theirs->name + "\"";
  return ours != own.vertices.end() ? "at \"" + ours->name + "\"" : "in how its operators are connected";
}

class Worker {
 public:
  using Interface = WorkerActor;

  Worker(Interface::pointer self, Host host, WorkerConfig config)
      : self_(self), host_(std::move(host)), config_(std::move(config)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() {
    for (const auto& [task, subtask] : tasks_) {
      pass_on<caf::message_priority::high>(CancelTask{task});
      host_.network->withdraw({address_, task});
    }
  }

  Interface::behavior_type start() {
    self_->set_down_handler([this](const caf::down_msg& down) { on_down(down); });
    self_->monitor(config_.task_manager);
    return {
        [this](SubmitTask& request) { submit(std::move(request)); },
        [this](const StartTask& order) { start_once_connected(order); },
        [this](const Connected& news) { note(news); },
        [this](const CancelTask& order) { pass_on<caf::message_priority::high>(order); },
        [this](const FailTask& order) { pass_on<caf::message_priority::high>(order); },
        [this](const DrainTask& order) { pass_on(order); },
        [this](TriggerCheckpoint& order) { pass_on(std::move(order)); },
        [this](const CheckpointComplete& order) { pass_on(order); },
        [this](NextInputSplit& order) { pass_on(std::move(order)); },
        [this](const PendingSplitsChanged& order) { pass_on(order); },
        [this](const RetireSplit& order) { pass_on(order); },
        [this](const GroupWatermark& order) { pass_on(order); },
        [this](const RequestMetrics& order) { pass_on(order); },
        [this](UpdateTaskExecutionState& update) { report(std::move(update)); },
    };
  }

 private:
  void submit(SubmitTask request) {
    const TaskId task = request.task;
    address_ = request.slots.at(task.subtask);
    try {
      if (!program_) program_ = program_for(request);
    } catch (...) {
      const RecordError error = current_error();
      return self_->send(config_.task_manager,
                         UpdateTaskExecutionState{.task = task,
                                                  .state = ExecutionState::failed,
                                                  .cause = "cannot run the job: " + std::string(error.what()),
                                                  .blame = error.blame(),
                                                  .with_worker = true});
    }
    const SubtaskActor subtask =
        spawn_subtask(self_->system(), host_, {std::move(request), program_, self_, config_.task_manager});
    self_->monitor(subtask);
    host_.network->publish({address_, task}, caf::actor_cast<caf::strong_actor_ptr>(subtask));
    tasks_.emplace(task, subtask);
  }

  std::shared_ptr<const Program> program_for(const SubmitTask& request) const {
    std::shared_ptr<const Program> program = config_.code(request);
    if (program->graph.parallelism != request.graph.parallelism) {
      auto scaled = std::make_shared<Program>(*program);
      scaled->set_parallelism(request.graph.parallelism);
      program = std::move(scaled);
    }
    if (program->graph == request.graph) return program;
    throw Error("the graph that it builds differs from the client's " +
                first_difference(request.graph, program->graph) +
                "\n  Build the job from its arguments alone, not from the environment, the machine or chance.");
  }

  void start_once_connected(const StartTask& order) {
    if (!awaited_) {
      awaited_.emplace();
      for (const Address& peer : order.workers) {
        if (!host_.network->connect(peer, self_->ctrl())) awaited_->insert(peer);
      }
    }
    pass_on(StartTask{order.task});
  }

  void note(const Connected& news) {
    if (!news.failure.empty())
      return fail_all("cannot reach another worker: " + news.failure +
                      "\n  If this lasts, check the TaskManagers' --bind and --advertise, and that no firewall blocks "
                      "--worker-ports.");
    awaited_->erase(news.address);
    if (!awaited_->empty()) return;
    for (auto& [task, order] : std::exchange(held_, {})) {
      if (const auto found = tasks_.find(task); found != tasks_.end())
        send_untyped(self_, found->second, std::move(order));
    }
  }

  template <caf::message_priority Priority = caf::message_priority::normal, class Order>
  void pass_on(Order order) {
    // No order but one to stop may overtake the start.
    if (Priority == caf::message_priority::normal && awaited_ && !awaited_->empty()) {
      const TaskId task = order.task;
      held_.emplace_back(task, caf::make_message(std::move(order)));
    } else if (const auto task = tasks_.find(order.task); task != tasks_.end()) {
      self_->send<Priority>(task->second, std::move(order));
    }
  }

  void report(UpdateTaskExecutionState update) {
    if (!tasks_.contains(update.task)) return;
    if (is_terminal(update.state)) forget(update.task);
    update.worker = host_.network->own_address();
    self_->send(config_.task_manager, std::move(update));
  }

  void fail_all(const std::string& cause) {
    while (!tasks_.empty()) {
      const TaskId task = tasks_.begin()->first;
      pass_on<caf::message_priority::high>(CancelTask{task});
      report({.task = task,
              .state = ExecutionState::failed,
              .cause = cause,
              .blame = {.origin = {}, .fault = Fault::outage},
              .with_worker = true});
    }
  }

  void on_down(const caf::down_msg& down) {
    if (config_.task_manager == down.source) return self_->quit();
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
    host_.network->withdraw({address_, task});
    self_->demonitor(tasks_.at(task).address());
    tasks_.erase(task);
  }

  Interface::pointer self_;
  Host host_;
  WorkerConfig config_;
  /// Its TaskManager's, under which the subtasks are known.
  Address address_;
  std::shared_ptr<const Program> program_;
  std::map<TaskId, SubtaskActor> tasks_;
  /// The job's other workers to which there is no connection yet.
  std::optional<std::set<Address>> awaited_;
  std::vector<std::pair<TaskId, caf::message>> held_;
};

}  // namespace

WorkerActor spawn_worker(caf::actor_system& system, const Host& host, WorkerConfig config) {
  return system.spawn<PlainActor<Worker>>(host, std::move(config));
}

}  // namespace flow
