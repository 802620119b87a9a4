#include "tests/actors/job_manager_stage.hpp"

namespace flow::test::job_manager {
namespace {

InputSplit split(std::string name, std::int64_t floor) {
  return {.description = std::move(name), .floor = Timestamp::from_millis(floor)};
}

/// The same with a running job, and probes for its readers.
struct Readers : Cluster {
  Readers() { start_job(); }

  /// Does the TaskManager's part, and passes each order on to its reader.
  template <class Message>
  void report(Message message) {
    worker.send(manager, std::move(message));
    for (const auto& order : worker.take_any<std::variant<NextInputSplit, PendingSplitsChanged, GroupWatermark>>())
      std::visit([this](const auto& news) { worker.send((news.task == reader_0 ? first : second).as(), news); }, order);
  }

  void discover(SplitOrder order, std::vector<InputSplit> splits) {
    report(SplitsDiscovered{reader_0, order, std::move(splits)});
  }

  NextInputSplit next(Probe& reader) {
    report(RequestNextInputSplit{&reader == &first ? reader_0 : reader_1});
    return reader.take_one<NextInputSplit>();
  }

  Probe& first = probe();
  Probe& second = probe();
};

TEST_CASE_METHOD(Cluster, "a repeated registration is acknowledged again, and adds no slots") {
  enlist(1);
  CHECK(worker.take_one<AcknowledgeRegistration>().id == first_id);
  enlist(1);
  CHECK(worker.take_one<AcknowledgeRegistration>().id == first_id);
  submit();
  CHECK(statuses() == Statuses{JobStatus::created});
}

TEST_CASE_METHOD(Cluster, "registering under a new id restarts the jobs that ran under the old one") {
  start_job();
  worker.send(manager, RegisterTaskManager{TaskManagerId{2}, "worker", {.slots = 2}});
  CHECK(worker.take_one<AcknowledgeRegistration>().id == TaskManagerId{2});
  CHECK(statuses() == Statuses{JobStatus::restarting});
  CHECK_THAT(client.take_one<JobWarning>().text, mentions("TaskManager at worker was lost"));
  advance(50ms);
  CHECK(statuses() == Statuses{JobStatus::running});
  CHECK(tasks_of(worker.take<SubmitTask>()).front() == TaskId{{job, 2}, VertexId{0}, 0});
  CHECK_FALSE(update({reader_0, ready}));
}

TEST_CASE_METHOD(Cluster, "checkpoints are taken one at a time, and a restart hands each task its part of the last") {
  enlist(2);
  client.send(manager, SubmitJob{job, two_readers_and_a_writer(), {.interval = 1s}});
  update_all(ready);
  update_all(running);
  pass_with_heartbeats(3);
  CHECK(tasks_of(worker.take<TriggerCheckpoint>()) == Tasks{reader_0, reader_1});
  acknowledge(reader_0, 1);
  acknowledge(reader_1, 1);
  CHECK(worker.take<CheckpointComplete>().empty());
  TaskState prepared;
  prepared.meaning = "a sink";
  prepared.own = "prepared";
  worker.send(manager, AcknowledgeCheckpoint{writer, CheckpointId{1}, prepared});
  CHECK(tasks_of(worker.take<CheckpointComplete>()) == all_tasks());

  worker.forget_mail();
  worker.send(manager, RegisterTaskManager{TaskManagerId{2}, "worker", {.slots = 2}});
  advance(50ms);
  const Restore restore = worker.take<SubmitTask>().at(2).restore;
  CHECK(restore.checkpoint == CheckpointId{1});
  CHECK(restore.states.at(0).own == "prepared");
}

TEST_CASE_METHOD(Cluster, "only the heartbeat of a registered TaskManager is answered") {
  worker.send(manager, Heartbeat{first_id, "worker"});
  CHECK(worker.take<Heartbeat>().empty());
  enlist(1);
  worker.send(manager, Heartbeat{TaskManagerId{2}, "worker"});
  CHECK(worker.take<Heartbeat>().empty());
  worker.send(manager, Heartbeat{first_id, "worker"});
  CHECK(worker.take_one<Heartbeat>().id == first_id);
}

TEST_CASE_METHOD(Cluster, "a TaskManager is kept while it sends heartbeats, and given up when they stop") {
  start_job();
  pass_with_heartbeats(3 * max_missed_heartbeats);
  advance((max_missed_heartbeats - 1) * heartbeat_interval);
  CHECK(statuses().empty());
  advance(heartbeat_interval);
  CHECK(statuses() == Statuses{JobStatus::restarting});
  worker.forget_mail();
  pass_with_heartbeats(1);
  CHECK(worker.take_one<RegistrationLost>().id == first_id);
  CHECK_FALSE(worker.has_mail());
}

TEST_CASE_METHOD(Cluster, "the death of a TaskManager cancels the tasks on the others, until it is replaced") {
  Probe& second = probe_at({"worker-2"});
  enlist(1);
  second.send(manager, RegisterTaskManager{TaskManagerId{2}, "worker-2", {.slots = 1}});
  submit();
  REQUIRE(tasks_of(second.take<SubmitTask>()) == Tasks{reader_1});
  client.forget_mail();

  stop(second.as());
  CHECK(statuses() == Statuses{JobStatus::restarting});
  CHECK_THAT(client.take_one<JobWarning>().text, mentions("worker-2 was lost"));
  CHECK(tasks_of(worker.take<CancelTask>()) == Tasks{reader_0, writer});
  CHECK(update({reader_0, canceled}));
  CHECK(update({writer, canceled}));
  pass_with_heartbeats(2 * max_ticks_waiting_for_slots);
  CHECK(statuses().empty());
  probe_at({"worker-3"}).send(manager, RegisterTaskManager{TaskManagerId{3}, "worker-3", {.slots = 1}});
  CHECK(statuses() == Statuses{JobStatus::running});
}

TEST_CASE_METHOD(Cluster, "a submitted job is deployed, and its tasks start only when all are ready") {
  enlist(2);
  submit();
  CHECK(statuses() == Statuses{JobStatus::created, JobStatus::running});
  const auto submitted = worker.take<SubmitTask>();
  REQUIRE(tasks_of(submitted) == all_tasks());
  CHECK(submitted.front().slots == Addresses{"worker", "worker"});
  CHECK(submitted.front().graph.program == "program");

  CHECK(update({reader_0, ready}));
  CHECK(update({writer, ready}));
  CHECK(worker.take<StartTask>().empty());
  CHECK(update({reader_1, ready}));
  CHECK(tasks_of(worker.take<StartTask>()) == all_tasks());
}

TEST_CASE_METHOD(Cluster, "a job that is submitted twice runs once") {
  enlist(4);
  submit();
  submit();
  CHECK(tasks_of(worker.take<SubmitTask>()) == all_tasks());
}

TEST_CASE_METHOD(Cluster, "no task is told to commit until all have prepared, and the job finishes when all have") {
  start_job();
  const std::uint64_t last = drain();
  acknowledge(reader_0, last);
  acknowledge(reader_0, last);
  acknowledge(reader_1, last);
  acknowledge(writer, last + 1);
  CHECK(worker.take<CheckpointComplete>().empty());

  acknowledge(writer, last);
  const auto commits = worker.take<CheckpointComplete>();
  REQUIRE(tasks_of(commits) == all_tasks());
  CHECK(commits.front().last);
  CHECK(update({reader_0, finished}));
  CHECK(update({reader_1, finished}));
  CHECK(statuses().empty());
  CHECK(update({writer, finished}));
  CHECK(statuses() == Statuses{JobStatus::finished});
}

TEST_CASE_METHOD(Cluster, "a failure during the last checkpoint lets no task commit") {
  start_job();
  const std::uint64_t last = drain();
  acknowledge(reader_0, last);
  acknowledge(reader_1, last);
  CHECK(update({.task = reader_0, .state = failed, .cause = "no space"}));
  acknowledge(writer, last);
  CHECK(worker.take<CheckpointComplete>().empty());
  CHECK(statuses() == Statuses{JobStatus::failing});
}

TEST_CASE_METHOD(Cluster, "a job waits for slots, and runs when a TaskManager brings them") {
  submit();
  advance(5s);
  CHECK(statuses() == Statuses{JobStatus::created});
  enlist(2);
  CHECK(statuses() == Statuses{JobStatus::running});
}

TEST_CASE_METHOD(Cluster, "a job that waits in vain for slots fails, and says how many it lacks") {
  enlist(1);
  submit();
  pass_with_heartbeats(max_ticks_waiting_for_slots - 1);
  CHECK(statuses() == Statuses{JobStatus::created});
  pass_with_heartbeats(1);
  CHECK(statuses() == Statuses{JobStatus::failing, JobStatus::failed});
  CHECK_THAT(failure.message, mentions("needs 2 slots, and 1 are free"));
  CHECK(worker.take<SubmitTask>().empty());
}

TEST_CASE_METHOD(Cluster, "jobs share a TaskManager's slots, and a waiting job gets those of one that ends") {
  enlist(4);
  submit();
  submit(other_job);
  CHECK(worker.take<SubmitTask>().size() == 6);
  submit(JobId{9});
  CHECK(worker.take<SubmitTask>().empty());

  client.send(manager, CancelJob{job});
  CHECK(tasks_of(worker.take<CancelTask>()) == all_tasks());
  update_all(canceled);
  const auto submitted = worker.take<SubmitTask>();
  REQUIRE(submitted.size() == 3);
  CHECK(submitted.front().task.attempt.job == JobId{9});
}

TEST_CASE_METHOD(Cluster, "canceling a running job succeeds at once, and is done when its tasks have stopped") {
  start_job();
  client.send(manager, CancelJob{job});
  CHECK(client.take_one<CancellationSuccess>().job == job);
  CHECK(statuses() == Statuses{JobStatus::canceling});
  CHECK(tasks_of(worker.take<CancelTask>()) == all_tasks());

  client.send(manager, CancelJob{job});
  CHECK(client.take_one<CancellationSuccess>().job == job);
  CHECK_FALSE(worker.has_mail());

  update_all(canceled);
  CHECK(statuses() == Statuses{JobStatus::canceled});
}

TEST_CASE_METHOD(Cluster, "a job canceled while it waits for slots never gets any") {
  submit();
  client.send(manager, CancelJob{job});
  CHECK(client.take<CancellationSuccess>().size() == 1);
  CHECK(statuses() == Statuses{JobStatus::created, JobStatus::canceling, JobStatus::canceled});
  enlist(2);
  CHECK(worker.take<SubmitTask>().empty());
}

TEST_CASE_METHOD(Cluster, "a job that cannot be canceled gets a failure with the reason") {
  std::string reason = "no such job";
  SECTION("it is unknown") {}
  SECTION("it has ended") {
    start_job();
    client.send(manager, CancelJob{job});
    update_all(canceled);
  }
  SECTION("it is failing") {
    start_job();
    update({writer, failed});
    reason = "already ending";
  }
  SECTION("it is committing") {
    start_job();
    const std::uint64_t last = drain();
    for (const TaskId& task : all_tasks()) acknowledge(task, last);
    reason = "already ending";
  }
  client.forget_mail();
  worker.forget_mail();
  client.send(manager, CancelJob{job});
  CHECK_THAT(client.take_one<CancellationFailure>().reason, mentions(reason));
  CHECK_FALSE(client.has_mail());
  CHECK_FALSE(worker.has_mail());
}

TEST_CASE_METHOD(Cluster, "an update that is stale, unknown or out of turn is refused, and changes nothing") {
  start_job();
  CHECK_FALSE(update({{{job, 0}, VertexId{0}, 0}, failed}));
  CHECK_FALSE(update({{{job, 2}, VertexId{0}, 0}, failed}));
  CHECK_FALSE(update({{{other_job, 1}, VertexId{0}, 0}, failed}));
  CHECK_FALSE(update({{{job, 1}, VertexId{5}, 0}, failed}));
  CHECK_FALSE(update({{{job, 1}, VertexId{1}, 1}, failed}));
  CHECK_FALSE(update({writer, ready}));
  CHECK_FALSE(update({writer, finished}));
  CHECK_FALSE(client.has_mail());
  CHECK_FALSE(worker.has_mail());
}

TEST_CASE_METHOD(Cluster, "a task that is canceled unasked restarts its job") {
  start_job();
  CHECK(update({writer, canceled}));
  CHECK(statuses() == Statuses{JobStatus::restarting});
  CHECK_THAT(client.take_one<JobWarning>().text, mentions("\"write\" was stopped"));
}

TEST_CASE_METHOD(Readers, "the first failure of a task fails the job, with its operator, cause and place") {
  discover(SplitOrder::in_turn, {split("a", 1), split("b", 0)});
  const SplitId read = next(first).split->id;
  CHECK(update({.task = writer, .state = failed, .cause = "first", .blame = {Origin(read, 42)}}));
  CHECK(tasks_of(worker.take<CancelTask>()) == Tasks{reader_0, reader_1});
  CHECK(update({.task = reader_0, .state = failed, .cause = "second"}));
  CHECK(update({reader_1, canceled}));

  CHECK(statuses() == Statuses{JobStatus::failing, JobStatus::failed});
  CHECK(failure.message == "\"write\" failed: first");
  REQUIRE(failure.place);
  CHECK(failure.place->split == "b");
  CHECK(failure.place->offset == 42);
}

TEST_CASE_METHOD(Cluster, "progress sums the latest counters of each operator's subtasks") {
  start_job();
  worker.send(manager, ReportCounters{reader_0, {.records_in = 10, .serial = 2}});
  worker.send(manager, ReportCounters{reader_0, {.records_in = 4, .serial = 1}});
  worker.send(manager, ReportCounters{reader_1, {.records_in = 5, .rejected = 1}});
  worker.send(manager, ReportCounters{{{job, 2}, VertexId{1}, 0}, {.records_in = 99}});
  client.send(manager, RequestJobProgress{job});
  CHECK(client.take_one<JobProgress>().counters == std::vector<Counters>{{.records_in = 15, .rejected = 1}, {}});
}

TEST_CASE_METHOD(Cluster, "a report that an update of state has overtaken is ignored, though no record came between") {
  start_job();
  REQUIRE(update({writer, drained, {.records_in = 3, .serial = 5}}));
  worker.send(manager, ReportCounters{writer, {.records_in = 3, .wait = Wait(), .serial = 4}});
  client.send(manager, RequestJobProgress{job});
  CHECK(client.take_one<JobProgress>().counters.back() == Counters{.records_in = 3});
}

TEST_CASE_METHOD(Readers, "a reader's watermark reaches the rest of its group when it changes, unless it is stale") {
  const Timestamp time = Timestamp::from_millis(10);
  report(ReportWatermark{{{job, 2}, VertexId{0}, 0}, time});
  CHECK_FALSE(second.has_mail());

  report(ReportWatermark{reader_0, time});
  CHECK(second.take_one<GroupWatermark>().lowest == time);
  report(ReportWatermark{reader_0, time});
  CHECK_FALSE(second.has_mail());
  CHECK_FALSE(first.has_mail());

  report(ReportWatermark{reader_1, Timestamp::max()});
  CHECK(first.take_one<GroupWatermark>().lowest == Timestamp::max());
}

TEST_CASE_METHOD(Cluster, "a warning reaches the Client of its own job") {
  start_job();
  worker.send(manager, JobWarning{{other_job, 1}, "not this"});
  worker.send(manager, JobWarning{{job, 1}, "this"});
  CHECK(client.take_one<JobWarning>().text == "this");
}

TEST_CASE_METHOD(Readers, "splits go out lowest floor first, and every reader learns the lowest floor still pending") {
  discover(SplitOrder::in_turn, {split("c", 30), split("a", 10), split("b", 20)});

  NextInputSplit answer = next(second);
  CHECK(answer.split->description == "a");
  CHECK(answer.pending_floor == Timestamp::from_millis(20));
  CHECK(first.take_one<PendingSplitsChanged>().pending_floor == Timestamp::from_millis(20));

  answer = next(first);
  CHECK(answer.split->description == "b");
  CHECK(second.take_one<PendingSplitsChanged>().pending_floor == Timestamp::from_millis(30));

  answer = next(first);
  CHECK(answer.split->description == "c");
  CHECK_FALSE(answer.pending_floor);
  CHECK_FALSE(second.take_one<PendingSplitsChanged>().pending_floor);
  CHECK_FALSE(next(second).split);
}

TEST_CASE_METHOD(Readers, "a request for a split waits until the splits are discovered") {
  report(RequestNextInputSplit{reader_1});
  CHECK_FALSE(second.has_mail());
  discover(SplitOrder::in_turn, {split("a", 0)});
  CHECK(second.take_one<NextInputSplit>().split->description == "a");
}

TEST_CASE_METHOD(Readers, "lasting splits are dealt out evenly, however eagerly one reader asks") {
  discover(SplitOrder::side_by_side, {split("a", 0), split("b", 0), split("c", 0), split("d", 0)});
  CHECK(next(first).split->description == "a");
  CHECK(next(first).split->description == "c");
  CHECK_FALSE(next(first).split);
  CHECK(next(second).split->description == "b");
  CHECK(next(second).split->description == "d");
}

TEST_CASE_METHOD(Readers, "a reader of another attempt can neither add splits nor take one") {
  constexpr TaskId stale{{job, 0}, VertexId{0}, 0};
  discover(SplitOrder::in_turn, {split("a", 0)});
  report(SplitsDiscovered{stale, SplitOrder::in_turn, {split("stale", 0)}});
  report(RequestNextInputSplit{stale});
  CHECK_FALSE(first.has_mail());
  CHECK(next(second).split->description == "a");
}

}  // namespace
}  // namespace flow::test::job_manager
