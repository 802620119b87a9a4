#include "actors/task_manager/launcher.hpp"

#include <caf/send.hpp>

#include "actors/task_manager/worker.hpp"
#include "libflow/plan/program.hpp"

namespace flow {
namespace {

class InProcessWorker final : public LaunchedWorker {
 public:
  InProcessWorker(Attempt attempt, WorkerActor worker, TaskManagerActor task_manager)
      : attempt_(attempt), worker_(std::move(worker)), task_manager_(std::move(task_manager)) {}
  InProcessWorker(const InProcessWorker&) = delete;
  InProcessWorker& operator=(const InProcessWorker&) = delete;
  ~InProcessWorker() override { caf::anon_send_exit(worker_, caf::exit_reason::user_shutdown); }

  void give_up() override { caf::anon_send(task_manager_, WorkerEnded{attempt_, "has ended without a word"}); }

 private:
  Attempt attempt_;
  WorkerActor worker_;
  TaskManagerActor task_manager_;
};

class InProcessLauncher final : public Launcher {
 public:
  InProcessLauncher(Host host, Programs programs) : host_(std::move(host)), programs_(std::move(programs)) {}

  std::unique_ptr<LaunchedWorker> launch(const SubmitTask& first_task, const TaskManagerActor& task_manager) override {
    const auto known = programs_.find(first_task.graph.program);
    const auto code = [program = known == programs_.end() ? nullptr : known->second](const SubmitTask&) {
      return program ? program : throw Error("its TaskManager does not have the job's code");
    };
    const Attempt attempt = first_task.task.attempt;
    WorkerActor worker = spawn_worker(task_manager.home_system(), host_, {task_manager, code});
    // Not left to the Worker, which might be killed before it has said a word.
    caf::send_as(worker, task_manager, WorkerStarted{attempt});
    return std::make_unique<InProcessWorker>(attempt, std::move(worker), task_manager);
  }

 private:
  Host host_;
  Programs programs_;
};

}  // namespace

std::shared_ptr<Launcher> in_process_launcher(Host host, Programs programs) {
  return std::make_shared<InProcessLauncher>(std::move(host), std::move(programs));
}

}  // namespace flow
