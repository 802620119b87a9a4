#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "actors/host.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

struct Program;

/// A TaskManager's hold on one worker. No call blocks. Once this is destroyed, the worker ends.
class LaunchedWorker {
 public:
  virtual ~LaunchedWorker() = default;

  /// Calls `then`, on any thread, once all that the worker has printed so far has been shown.
  virtual void after_output(const std::function<void()>& then) { then(); }
  /// Its tasks are being canceled. If it can be killed, it is, unless it ends soon.
  virtual void hurry() {}
  /// It can no longer be reached. `WorkerEnded` follows.
  virtual void give_up() = 0;
};

/// How a TaskManager comes by a Worker: in its own process, or in a new one.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// The TaskManager then gets `WorkerStarted` from the Worker, or `WorkerEnded`.
  virtual std::unique_ptr<LaunchedWorker> launch(const SubmitTask& first_task,
                                                 const TaskManagerActor& task_manager) = 0;
};

/// The code that a process can run, by `JobGraph::program`.
using Programs = std::map<std::string, std::shared_ptr<const Program>>;

/// Starts each Worker in the TaskManager's own actor system.
std::shared_ptr<Launcher> in_process_launcher(Host host, Programs programs);

}  // namespace flow
