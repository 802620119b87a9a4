#pragma once

// The life of a task. Orders go from the JobMaster through the TaskManager and the Worker; reports go back through the
// TaskManager to the JobManager.
//
//   SubmitTask                  -> UpdateTaskExecutionState(ready)
//   StartTask, once all are     -> UpdateTaskExecutionState(running), and in the end (drained)
//   TriggerCheckpoint           -> AcknowledgeCheckpoint, from every task that the barriers reach
//   CheckpointComplete          -> sinks commit; after the last one, UpdateTaskExecutionState(finished)
//   DrainTask                   -> a source ends where it is
//   CancelTask, FailTask        -> UpdateTaskExecutionState(canceled) or (failed)

#include <cstdint>
#include <string>
#include <vector>

#include "messages/checkpoint.hpp"
#include "messages/ids.hpp"
#include "messages/job_graph.hpp"
#include "messages/launch.hpp"
#include "messages/origin.hpp"
#include "messages/status.hpp"

namespace flow {

struct SubmitTask {
  TaskId task;
  JobGraph graph;
  /// The TaskManager of each of the job's slots. Subtask n of every operator runs in slot n.
  std::vector<Address> slots;
  /// Of the job's `Lineage`.
  std::uint64_t owner = 0;
  Restore restore = {};
  Launch launch = {};
};

/// Every task of the job is ready, so this one can find its neighbors and begin.
struct StartTask {
  TaskId task;
  /// Where the job's worker processes listen. Empty if it has none.
  std::vector<Address> workers = {};
};

struct DrainTask {
  TaskId task;
};

struct CancelTask {
  TaskId task;
};

struct FailTask {
  TaskId task;
  std::string cause;
};

struct UpdateTaskExecutionState {
  TaskId task;
  ExecutionState state = ExecutionState::created;
  Counters counters = {};
  /// Why it failed.
  std::string cause = {};
  Blame blame = {};
  /// It failed with its whole worker, so it is no more to blame than the other tasks there.
  bool with_worker = false;
  /// Where its worker process listens, if it has one.
  Address worker = {};
};

/// From a new Worker to its TaskManager.
struct WorkerStarted {
  Attempt attempt;
};

/// To a TaskManager from what launched the worker.
struct WorkerEnded {
  Attempt attempt;
  /// Completes "the worker ...".
  std::string how;
  Fault fault = Fault::outage;
};

/// The JobManager's answer. A task whose update is refused is unknown or stale, and its TaskManager stops it.
struct TaskUpdateResult {
  TaskId task;
  bool accepted = false;
};

struct ReportCounters {
  TaskId task;
  Counters counters;
};

/// To a source's subtask, which sends a `CheckpointBarrier` downstream.
struct TriggerCheckpoint {
  TaskId task;
  CheckpointOrder checkpoint;
};

/// Sent once the task's keyed state is stored.
struct AcknowledgeCheckpoint {
  TaskId task;
  CheckpointId checkpoint{};
  TaskState state = {};
};

struct CheckpointComplete {
  TaskId task;
  CheckpointId checkpoint{};
  /// The job ends with this checkpoint.
  bool last = false;
};

/// To a subtask from the actor that has read its keyed state.
struct StateLoaded {
  Restore restore;
};

/// To a subtask or a JobMaster from an actor that failed at the disk for it.
struct StorageFailed {
  std::string cause;
  Fault fault = Fault::certain;
};

/// From a subtask to itself: do some more work. Other messages get their turn between two steps.
struct Step {};

/// To a subtask from its timer or its connector: there may be something to do.
struct Wake {};

}  // namespace flow
