#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "actors/cluster/conversation.hpp"
#include "actors/cluster/output_pipe.hpp"
#include "actors/cluster/worker_brief.hpp"
#include "actors/transport/tcp_network.hpp"

namespace flow {

/// What a TaskManager and the thread that minds one of its worker processes share.
class WorkerLeash {
 public:
  using Action = std::function<void()>;

  /// How long a worker has to cancel its tasks.
  static constexpr std::chrono::seconds grace{3};

  WorkerLeash();

  // For the TaskManager.
  void after_output(const Action& action);
  void set_deadline();

  // For the thread.
  /// Readable when there are actions.
  int descriptor() const { return bell_.get(); }
  /// After `last`, each action is carried out when it is given.
  std::vector<Action> take_actions(bool last = false);
  bool is_overdue() const;

 private:
  Descriptor bell_;
  mutable std::mutex mutex_;
  std::vector<Action> actions_;
  bool released_ = false;
  Deadline deadline_ = Deadline::max();
};

/// A worker process, as the thread that has started it sees it.
class WorkerProcess {
 public:
  WorkerProcess(Attempt attempt, WorkerLeash& leash, TcpNetwork& network, Conversation& dispatcher)
      : attempt_(attempt), leash_(leash), network_(network), dispatcher_(dispatcher) {}

  /// Returns its process id.
  pid_t start(const std::string& file, const Launch& launch, const WorkerBrief& brief);
  /// Passes on what it prints, until it has ended.
  WorkerEnded mind();

 private:
  void wait_for_news();
  void connect();
  void kill_if_called_for();
  void show(std::string text, bool is_error);
  WorkerEnded explain(int status) const;

  Attempt attempt_;
  WorkerLeash& leash_;
  TcpNetwork& network_;
  Conversation& dispatcher_;
  OutputPipe output_;
  OutputPipe errors_;
  /// Handed to the network once the worker speaks.
  Descriptor link_;
  pid_t process_ = 0;
  bool connected_ = false;
  Deadline started_;
  Deadline last_seen_running_;
  /// Completes "the worker ...", once it has been killed.
  std::string why_killed_;
  std::string last_errors_;
};

}  // namespace flow
