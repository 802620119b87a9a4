#pragma once

#include "actors/job_manager/job_manager.hpp"
#include "tests/actors/stage.hpp"

namespace flow::test::job_manager {

using namespace std::chrono_literals;
using enum ExecutionState;
using Statuses = std::vector<JobStatus>;
using Tasks = std::vector<TaskId>;
using Addresses = std::vector<Address>;

inline constexpr JobId job{7};
inline constexpr JobId other_job{8};
inline constexpr TaskId reader_0{{job, 1}, VertexId{0}, 0};
inline constexpr TaskId reader_1{{job, 1}, VertexId{0}, 1};
inline constexpr TaskId writer{{job, 1}, VertexId{1}, 0};
inline constexpr TaskManagerId first_id{1};

inline Tasks all_tasks() { return {reader_0, reader_1, writer}; }

inline JobGraph two_readers_and_a_writer() {
  return {.name = "job",
          .program = "program",
          .vertices = {{.name = "read", .kind = VertexKind::source, .parallelism = 2, .alignment_group = "group"},
                       {"write", VertexKind::sink, 1}},
          .edges = {{VertexId{0}, 0, VertexId{1}, Distribution::all_to_all}}};
}

/// A real JobManager, with probes for a Client and a TaskManager.
struct Cluster : Stage {
  void enlist(std::uint32_t slots) const {
    worker.send(manager, RegisterTaskManager{first_id, "worker", {.slots = slots}});
  }
  void submit(JobId id = job) const { client.send(manager, SubmitJob{id, two_readers_and_a_writer()}); }

  /// Returns whether the update was accepted.
  bool update(const UpdateTaskExecutionState& change) {
    worker.send(manager, change);
    return worker.take_one<TaskUpdateResult>().accepted;
  }

  void update_all(ExecutionState state) {
    for (const TaskId& task : all_tasks()) REQUIRE(update({task, state}));
  }

  void start_job() {
    enlist(2);
    submit();
    update_all(ready);
    update_all(running);
    worker.forget_mail();
    client.forget_mail();
  }

  void acknowledge(const TaskId& task, std::uint64_t checkpoint) const {
    worker.send(manager, AcknowledgeCheckpoint{task, CheckpointId{checkpoint}, {}});
  }

  /// Returns the number of the last checkpoint.
  std::uint64_t drain() {
    update_all(drained);
    const auto triggers = worker.take<TriggerCheckpoint>();
    REQUIRE(tasks_of(triggers) == Tasks{reader_0, reader_1});
    return static_cast<std::uint64_t>(triggers.front().checkpoint.id);
  }

  void pass_with_heartbeats(int intervals) {
    for (int beat = 0; beat < intervals; ++beat) {
      worker.send(manager, Heartbeat{first_id, "worker"});
      advance(heartbeat_interval);
    }
  }

  /// What the Client has heard since the last call.
  Statuses statuses() {
    Statuses heard;
    for (const JobStatusChanged& change : client.take<JobStatusChanged>()) {
      heard.push_back(change.status);
      failure = change.failure.value_or(Failure{});
    }
    return heard;
  }

  caf::strong_actor_ptr manager = adopt(spawn_job_manager(system(), host(), "manager"));
  Probe& client = probe();
  Probe& worker = probe_at({"worker"});
  Failure failure;
};

}  // namespace flow::test::job_manager
