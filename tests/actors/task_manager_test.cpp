#include "actors/task_manager/task_manager.hpp"

#include "actors/client/client.hpp"
#include "libflow/plan/compile.hpp"
#include "tests/actors/stage.hpp"
#include "tests/support/events.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;
using enum ExecutionState;
using States = std::vector<ExecutionState>;

constexpr JobId job_id{7};
constexpr TaskId reader{{job_id, 1}, VertexId{0}, 0};

std::shared_ptr<const Program> small_program() {
  Job job;
  sum_per_window(read_events(job, {})).write(discard());
  return compile(job, {.parallelism = 1}, "program");
}

/// A real TaskManager, with a probe for its JobManager.
struct Worker : Stage {
  TaskManagerId acknowledge() {
    const TaskManagerId id = manager.take_one<RegisterTaskManager>().id;
    order(AcknowledgeRegistration{id});
    return id;
  }

  template <class Message>
  void order(Message message) {
    manager.send(worker, std::move(message));
  }

  SubmitTask submission() const { return {reader, program->graph, {"worker"}}; }

  /// Returns the id under which it registered.
  TaskManagerId run_reader() {
    const TaskManagerId id = acknowledge();
    order(submission());
    order(StartTask{reader});
    REQUIRE(states() == States{ready, running});
    manager.forget_mail();
    return id;
  }

  /// What the JobManager has heard since the last call.
  States states() {
    States heard;
    for (const UpdateTaskExecutionState& update : manager.take<UpdateTaskExecutionState>()) {
      heard.push_back(update.state);
      cause = update.cause;
    }
    return heard;
  }

  caf::strong_actor_ptr subtask() const { return find({"worker", reader}); }

  std::shared_ptr<const Program> program = small_program();
  Probe& manager = probe_at({"manager"});
  caf::strong_actor_ptr worker = adopt(spawn_task_manager(
      system(), host(),
      {"worker", "manager", {.slots = 3, .cores = 2}, in_process_launcher(host(), {{"program", program}})}));
  std::string cause;
};

TEST_CASE_METHOD(Worker, "a TaskManager offers its resources again and again, until that is acknowledged") {
  const auto request = manager.take_one<RegisterTaskManager>();
  CHECK(request.address == "worker");
  CHECK(request.resources.slots == 3);
  CHECK(request.resources.cores == 2);

  order(AcknowledgeRegistration{TaskManagerId{static_cast<std::uint64_t>(request.id) + 1}});
  advance(heartbeat_interval);
  CHECK(acknowledge() == request.id);
  advance(3 * heartbeat_interval);
  CHECK(manager.take<RegisterTaskManager>().empty());
  CHECK(manager.take<Heartbeat>().size() == 3);
}

TEST_CASE_METHOD(Worker, "task messages that arrive before registration have no effect, then or later") {
  order(submission());
  order(StartTask{reader});
  order(TriggerCheckpoint{reader, {CheckpointId{1}}});
  order(CheckpointComplete{reader, CheckpointId{1}, true});
  order(FailTask{reader, "cause"});
  order(CancelTask{reader});
  order(TaskUpdateResult{reader, false});
  order(UpdateTaskExecutionState{reader, failed});
  order(Heartbeat{});
  acknowledge();
  CHECK_FALSE(manager.has_mail());
  CHECK_FALSE(subtask());

  order(submission());
  CHECK(states() == States{ready});
}

TEST_CASE_METHOD(Worker, "a TaskManager whose heartbeats go unanswered drops its tasks and registers under a new id") {
  const TaskManagerId id = run_reader();
  for (int beat = 0; beat < 3 * max_missed_heartbeats; ++beat) {
    advance(heartbeat_interval);
    order(manager.take_one<Heartbeat>());
  }
  advance(max_missed_heartbeats * heartbeat_interval);
  CHECK(subtask());
  CHECK(manager.take<RegisterTaskManager>().empty());

  advance(heartbeat_interval);
  CHECK_FALSE(subtask());
  CHECK(acknowledge() != id);
  CHECK(states().empty());
}

TEST_CASE_METHOD(Worker, "when its JobManager dies, a TaskManager drops its tasks and finds the next one") {
  const TaskManagerId id = run_reader();
  stop(manager.as());
  CHECK_FALSE(subtask());
  advance(5s);
  Probe& successor = probe_at({"manager"});
  advance(heartbeat_interval);
  CHECK(successor.take_one<RegisterTaskManager>().id != id);
}

TEST_CASE_METHOD(Worker, "a submitted task opens once, and does nothing until it is started") {
  acknowledge();
  order(submission());
  order(submission());
  CHECK(states() == States{ready});
  CHECK_FALSE(manager.has_mail());
  order(StartTask{reader});
  order(StartTask{reader});
  CHECK(states() == States{running});
  CHECK(manager.take_one<RequestNextInputSplit>().task == reader);
}

TEST_CASE_METHOD(Worker, "a task whose code the TaskManager lacks fails") {
  acknowledge();
  SubmitTask unknown = submission();
  unknown.graph.program = "another";
  order(unknown);
  CHECK(states() == States{failed});
  CHECK_THAT(cause, mentions("does not have the job's code"));
}

TEST_CASE_METHOD(Worker, "a task ends as it is told to, and is then gone") {
  run_reader();
  SECTION("canceled") {
    order(CancelTask{reader});
    CHECK(states() == States{canceled});
  }
  SECTION("failed") {
    order(FailTask{reader, "too slow"});
    CHECK(states() == States{failed});
    CHECK(cause == "too slow");
  }
  SECTION("its update is refused") {
    order(TaskUpdateResult{reader, true});
    CHECK(states().empty());
    order(TaskUpdateResult{reader, false});
    CHECK(states() == States{canceled});
  }
  SECTION("the last checkpoint is complete") {
    manager.send(subtask(), NextInputSplit{reader, std::nullopt, Timestamp::min()});
    order(TriggerCheckpoint{reader, {CheckpointId{1}}});
    CHECK(manager.take_one<AcknowledgeCheckpoint>().checkpoint == CheckpointId{1});
    order(CheckpointComplete{reader, CheckpointId{1}, true});
    CHECK(states() == States{finished});
  }
  SECTION("its actor dies") {
    stop(subtask());
    CHECK(states() == States{failed});
  }
  CHECK_FALSE(subtask());
}

TEST_CASE_METHOD(Worker, "orders for another attempt leave a task alone, and only a cancellation is answered") {
  run_reader();
  constexpr TaskId stale{{job_id, 0}, VertexId{0}, 0};
  order(FailTask{stale, "cause"});
  order(TriggerCheckpoint{stale, {CheckpointId{1}}});
  order(CheckpointComplete{stale, CheckpointId{1}, true});
  CHECK_FALSE(manager.has_mail());
  order(CancelTask{stale});
  CHECK(manager.take_one<UpdateTaskExecutionState>().task == stale);
  CHECK(subtask());
}

TEST_CASE_METHOD(Worker, "a reader that hears before its start that no split is left still takes part in checkpoints") {
  acknowledge();
  order(submission());
  manager.send(subtask(), PendingSplitsChanged{reader, std::nullopt});
  order(StartTask{reader});
  CHECK(states() == States{ready, running, drained});
  order(TriggerCheckpoint{reader, {CheckpointId{1}}});
  CHECK(manager.take_one<AcknowledgeCheckpoint>().checkpoint == CheckpointId{1});
}

TEST_CASE_METHOD(Worker, "an order to stop overtakes the mail that a task has waiting") {
  run_reader();
  // The TaskManager runs first and then this sender, so the Worker finds the task's mailbox full.
  SECTION("to cancel") { manager.post(worker, CancelTask{reader}); }
  SECTION("to fail") { manager.post(worker, FailTask{reader, "cause"}); }
  system().spawn([this] {
    for (int sent = 0; sent < 1000; ++sent) manager.post(subtask(), Wake{});
    manager.post(subtask(), CheckpointComplete{reader, CheckpointId{1}, true});
  });
  advance(0s);
  const States heard = states();
  REQUIRE(heard.size() == 1);
  CHECK(heard.front() != finished);
}

/// A real Client, with a probe for the JobManager.
struct Submitter : Stage {
  caf::strong_actor_ptr connect(const Address& address) {
    const JobListener listener{
        .on_status = [this](const JobStatusChanged& change) { changes.push_back(change); },
        .on_warning = [this](const std::string& text) { warnings.push_back(text); },
        .on_progress = [this](const std::vector<Counters>& counters) { read = counters.at(0).records_in; }};
    return adopt(spawn_client(system(), host(), address, {job_id, {}}, listener));
  }

  Probe& manager = probe_at({"manager"});
  std::vector<JobStatusChanged> changes;
  Lines warnings;
  std::uint64_t read = 0;
};

TEST_CASE_METHOD(Submitter, "a Client submits its job, passes on what it hears, and ends with the job") {
  const auto client = connect("manager");
  CHECK(manager.take_one<SubmitJob>().job == job_id);
  advance(1s);
  CHECK_FALSE(manager.take<RequestJobProgress>().empty());
  manager.send(client, JobProgress{job_id, {{.records_in = 5}}});
  CHECK(read == 5);
  manager.send(client, JobWarning{{job_id, 1}, "take care"});
  CHECK(warnings == Lines{"take care"});

  manager.send(client, JobStatusChanged{job_id, JobStatus::finished});
  advance(1s);
  CHECK_FALSE(manager.has_mail());
  stop(manager.as());
  REQUIRE(changes.size() == 1);
  CHECK(changes.back().status == JobStatus::finished);
}

TEST_CASE_METHOD(Submitter, "a Client passes on a wish to cancel, and warns only if that is refused") {
  const auto client = connect("manager");
  probe().send(client, CancelJob{});
  CHECK(manager.take_one<CancelJob>().job == job_id);
  manager.send(client, CancellationSuccess{job_id});
  manager.send(client, CancellationFailure{job_id, "too late"});
  CHECK(warnings == Lines{"cannot cancel: too late"});
  manager.send(client, JobStatusChanged{job_id, JobStatus::canceled});
}

TEST_CASE_METHOD(Submitter, "a Client without a JobManager reports its job as failed") {
  SECTION("it cannot be reached") { connect("elsewhere"); }
  SECTION("it dies") {
    connect("manager");
    stop(manager.as());
  }
  REQUIRE(changes.size() == 1);
  CHECK(changes.back().status == JobStatus::failed);
  CHECK_THAT(changes.back().failure->message, mentions("JobManager"));
}

}  // namespace
}  // namespace flow::test
