#include "actors/cluster/process_launcher.hpp"

#include <caf/event_based_actor.hpp>
#include <caf/send.hpp>
#include <fmt/core.h>

#include "actors/cluster/worker_process.hpp"
#include "actors/dispatcher/dispatcher.hpp"
#include "actors/storage/executable_cache.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

class LeashedWorker final : public LaunchedWorker {
 public:
  explicit LeashedWorker(std::shared_ptr<WorkerLeash> leash) : leash_(std::move(leash)) {}
  LeashedWorker(const LeashedWorker&) = delete;
  LeashedWorker& operator=(const LeashedWorker&) = delete;
  ~LeashedWorker() override { leash_->set_deadline(); }

  void after_output(const std::function<void()>& then) override { leash_->after_output(then); }
  void hurry() override { leash_->set_deadline(); }
  void give_up() override { leash_->set_deadline(); }

 private:
  std::shared_ptr<WorkerLeash> leash_;
};

class ProcessLauncher final : public Launcher, public std::enable_shared_from_this<ProcessLauncher> {
 public:
  ProcessLauncher(ClusterNode& node, WorkerBrief brief, const std::filesystem::path& cache_folder)
      : node_(node), brief_(std::move(brief)), cache_(cache_folder) {}

  std::unique_ptr<LaunchedWorker> launch(const SubmitTask& first_task, const TaskManagerActor& task_manager) override {
    auto leash = std::make_shared<WorkerLeash>();
    node_.system().spawn<caf::detached>([self = shared_from_this(), attempt = first_task.task.attempt,
                                         launch = first_task.launch, leash, task_manager] {
      const WorkerEnded end = self->run(attempt, launch, *leash);
      self->log(attempt, end.how);
      for (const WorkerLeash::Action& action : leash->take_actions(true)) action();
      caf::anon_send(task_manager, end);
    });
    return std::make_unique<LeashedWorker>(leash);
  }

 private:
  WorkerEnded run(Attempt attempt, const Launch& launch, WorkerLeash& leash) try {
    Conversation dispatcher(node_, dispatcher_address);
    WorkerProcess process(attempt, leash, node_.network(), dispatcher);
    WorkerBrief brief = brief_;
    brief.job = attempt.job;
    brief.attempt = attempt.number;
    if (!cache_.has(launch.executable)) fetch(launch.executable, dispatcher, leash);
    const pid_t id = process.start(cache_.path_of(launch.executable), launch, brief);
    log(attempt, fmt::format("is started as process {}", id));
    return process.mind();
  } catch (const std::exception& error) {
    const bool may_pass = dynamic_cast<const Outage*>(&error) != nullptr;
    return {attempt, std::string("could not be started: ") + error.what(), may_pass ? Fault::outage : Fault::certain};
  }

  void fetch(const Executable& executable, Conversation& dispatcher, const WorkerLeash& leash) const {
    ExecutableCache::Arrival arrival(cache_, executable);
    const auto is_wanted = [&] { return !leash.is_overdue(); };
    while (!arrival.add(dispatcher.ask<Chunk>(RequestChunk{executable, arrival.received()}, is_wanted).bytes)) {
    }
    cache_.prune({executable.hash});
  }

  void log(Attempt attempt, const std::string& text) const {
    node_.host().log(fmt::format("the worker of job {}, attempt {}, {}", to_string(attempt.job), attempt.number, text));
  }

  ClusterNode& node_;
  WorkerBrief brief_;
  ExecutableCache cache_;
};

}  // namespace

std::shared_ptr<Launcher> process_launcher(ClusterNode& node, WorkerBrief brief,
                                           const std::filesystem::path& cache_folder) {
  return std::make_shared<ProcessLauncher>(node, std::move(brief), cache_folder);
}

}  // namespace flow
