#pragma once

// How TaskManagers join the JobManager, and how their slots reach jobs.
//
//   RegisterTaskManager -> AcknowledgeRegistration
//   Heartbeat           -> Heartbeat, or RegistrationLost
//   ListTaskManagers    -> TaskManagerList

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "messages/ids.hpp"

namespace flow {

struct Resources {
  /// A slot holds one subtask of each operator of one job.
  std::uint32_t slots = 1;
  std::uint32_t cores = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
  /// 0 if unknown.
  std::uint64_t network_bits_per_second = 0;
};

/// Repeated until it is acknowledged.
struct RegisterTaskManager {
  /// New each time that the TaskManager returns to registering, since its tasks are then gone.
  TaskManagerId id{};
  Address address;
  Resources resources;
};

inline constexpr std::chrono::seconds heartbeat_interval{1};
/// Each side counts its own ticks, not the time, so a process that was suspended as a whole blames nobody.
inline constexpr int max_missed_heartbeats = 10;

struct AcknowledgeRegistration {
  TaskManagerId id{};
  /// How many heartbeats in a row either side may miss.
  int patience = max_missed_heartbeats;
};

struct Heartbeat {
  TaskManagerId id{};
  Address address;
};

/// The TaskManager was given up for dead, and its tasks with it.
struct RegistrationLost {
  TaskManagerId id{};
};

struct ListTaskManagers {};

struct TaskManagerOverview {
  Address address;
  Resources resources;
  std::uint32_t free_slots = 0;
};

struct TaskManagerList {
  std::vector<TaskManagerOverview> task_managers;
};

/// From a JobMaster before each attempt. It gives up the slots that it had.
struct RequestSlots {
  JobId job{};
  std::uint32_t count = 0;
  /// Set for a job that has run before. It then waits for as long as it takes, and makes do with as few as this.
  std::optional<std::uint32_t> least = {};
  /// A request replaces the job's earlier ones, and a grant for one of those is void.
  std::uint32_t serial = 0;
};

/// From the JobManager to a JobMaster that has fewer slots than it asked for, and could now have more.
struct SlotsAvailable {};

/// From the JobManager to a JobMaster: the TaskManager of each slot that the job may use.
struct SlotsGranted {
  std::vector<Address> slots;
  /// Of the request.
  std::uint32_t serial = 0;
};

/// From the JobManager to a JobMaster: once when the job has to wait, and again if it has waited in vain.
struct SlotsLacking {
  std::uint32_t needed = 0;
  std::uint32_t free = 0;
  bool refused = false;
};

/// From the JobManager to the JobMasters that use its slots.
struct TaskManagerLost {
  Address address;
};

/// From the network to an actor that has asked for a connection.
struct Connected {
  Address address;
  /// Empty if it is there.
  std::string failure = {};
};

/// From an actor to itself, every `heartbeat_interval`.
struct Tick {};

}  // namespace flow
