#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace flow {

/// A machine of a simulated cluster: the JobManager's is 0, and the TaskManagers' count from 1.
using NodeId = std::uint32_t;
inline constexpr NodeId job_manager_node = 0;

enum class Mishap : std::uint8_t {
  /// The node's process is killed. Its peers notice at once, and what it has written stays.
  process_crash,
  /// The node loses power. Its peers hear nothing, and what it has not synced is lost or torn.
  machine_crash,
  /// All subtasks of a TaskManager die, and it lives on.
  worker_crash,
  /// Every machine loses power, the user's too.
  power_cut,
  /// Messages between two nodes wait until it is over.
  partition,
  /// Messages between two nodes take far longer than usual.
  delay,
  /// What is in flight between two nodes is lost, and so is all that is sent to a handle from before.
  broken_connection,
  /// One subtask of the node does not run.
  stalled_subtask,
  /// Nothing on the node runs. After 10 s it is given up for dead, and yet it carries on later.
  frozen_node,
  /// The node's reads and writes fail.
  disk_error,
  /// The user stops the job with a savepoint, and later starts it from there at another parallelism.
  savepoint,
};

/// One fault at one place.
struct Incident {
  /// In virtual time, from the start of the run.
  std::chrono::nanoseconds at{};
  Mishap mishap = Mishap::process_crash;
  NodeId node = 1;
  /// The other end, for a fault of the network.
  NodeId peer = job_manager_node;
  /// After a crash, how long the node stays away.
  std::chrono::nanoseconds lasts = std::chrono::seconds(1);
};

/// `JobManager` or `TaskManager 2`.
std::string name_of(NodeId node);
/// The heading under which a report counts it, such as `TaskManager crash`.
std::string_view kind_of(const Incident& incident);
/// Such as `TaskManager 1 is cut off from JobManager for 10.000000 s`.
std::string to_string(const Incident& incident);
/// Such as `1.250000 s`.
std::string in_seconds(std::chrono::nanoseconds time);

}  // namespace flow
