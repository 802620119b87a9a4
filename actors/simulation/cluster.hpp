#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <sstream>
#include <vector>

#include "actors/host.hpp"
#include "actors/simulation/scheduler.hpp"
#include "actors/simulation/setup.hpp"
#include "libflow/simulation/mount.hpp"

namespace flow {

/// The production actors on simulated machines: a JobManager, the TaskManagers, and after those a node for the user.
class Cluster final : public Clock {
 public:
  using Time = Scheduler::Time;

  struct Hooks {
    std::function<void(const Scheduler::Content&, NodeId from, NodeId to)> on_message;
    std::function<void(DiskCall, const std::string& path, NodeId)> on_disk_call;
    std::function<void(Time downtime)> on_power_cut;
    /// Returns whether there is a job to stop.
    std::function<bool(Time downtime)> on_savepoint;
  };

  static constexpr const char* job_manager_address = "jobmanager";

  Cluster(const Setup& setup, Dice& dice, FileSystem& real_files, Hooks hooks);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster() override { killing_ = true; }

  Timestamp now() const override;
  Time elapsed() const override { return scheduler_.now(); }

  Scheduler& scheduler() { return scheduler_; }
  NodeId task_managers() const { return static_cast<NodeId>(setup_.slots.size()); }
  NodeId user_node() const { return task_managers() + 1; }
  const Host& host(NodeId node) const { return nodes_.at(node).host; }

  /// The node's JobManager or TaskManager, unless it is down.
  std::optional<caf::actor_id> manager_of(NodeId node) const { return nodes_.at(node).manager; }
  /// Whether the running actor is one of the node's subtasks, or serves them.
  bool runs_a_worker(NodeId node) const {
    return node != job_manager_node && scheduler_.running() != nodes_[node].manager;
  }

  /// Returns false if there is nothing for it to hit, such as on a node that is down.
  bool suffer(const Incident& incident);
  /// Stops every actor for a while, as if the machines were suspended together.
  void pause(Time span);
  /// Makes all machines and the storage forget what has not been synced. Returns whether there was any.
  bool lose_unsynced_writes();
  /// How many crashes have lost or torn something.
  std::uint64_t lossy_crashes() const { return lossy_crashes_; }

 private:
  struct Node {
    std::unique_ptr<Mount> files;
    Host host;
    std::optional<caf::actor_id> manager = {};
    Time disk_fails_until{};
  };

  void boot(NodeId node);
  bool crash(NodeId node, bool loses_power, Time downtime);
  bool cut_power(Time downtime);
  bool crash_worker(NodeId node);
  bool stall_a_subtask(NodeId node, Time span);
  void freeze(NodeId node, Time span);
  void kill(const std::vector<caf::actor_id>& actors, Time silence);
  std::vector<caf::actor_id> workers_on(NodeId node) const;

  bool disk_works(NodeId node, DiskCall call, const std::string& path);

  const Setup& setup_;
  Dice& dice_;
  Hooks hooks_;
  SimulatedDisk disk_;
  std::ostringstream unread_output_;
  std::deque<Node> nodes_;
  /// A killed actor's destructors run, but must not get to clean up. The same goes for all at the end.
  bool killing_ = false;
  std::uint64_t lossy_crashes_ = 0;
  /// Last, since its actors use the rest until they are destroyed.
  Scheduler scheduler_;
};

}  // namespace flow
