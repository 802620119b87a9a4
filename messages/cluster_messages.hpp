#pragma once

// How TaskManagers join the JobManager, and how their slots reach jobs.
//
//   RegisterTaskManager -> AcknowledgeRegistration
//   Heartbeat           -> Heartbeat

#include <chrono>
#include <cstdint>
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

struct AcknowledgeRegistration {
  TaskManagerId id{};
};

struct Heartbeat {
  TaskManagerId id{};
  Address address;
};

inline constexpr std::chrono::seconds heartbeat_interval{1};
/// Each side counts its own ticks, not the time, so a process that was suspended as a whole blames nobody.
inline constexpr int max_missed_heartbeats = 10;

/// From a JobMaster before each attempt. It gives up the slots that it had.
struct RequestSlots {
  JobId job{};
  std::uint32_t count = 0;
  /// It waits for as long as it takes, as after an outage.
  bool patient = false;
};

/// From the JobManager to a JobMaster: the TaskManager of each slot that the job may use.
struct SlotsGranted {
  std::vector<Address> slots;
};

/// From the JobManager to a JobMaster, when the job has waited in vain.
struct SlotsRefused {
  std::uint32_t needed = 0;
  std::uint32_t free = 0;
};

/// From the JobManager to the JobMasters that use its slots.
struct TaskManagerLost {
  Address address;
};

/// From an actor to itself, every `heartbeat_interval`.
struct Tick {};

}  // namespace flow
