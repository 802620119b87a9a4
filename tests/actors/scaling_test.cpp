#include "actors/job_manager/slot_pool.hpp"
#include "tests/actors/job_manager_stage.hpp"

namespace flow::test::job_manager {
namespace {

/// A running job whose readers scale, on two TaskManagers with a slot each.
struct Scaling : Cluster {
  Scaling() {
    JobGraph graph = two_readers_and_a_writer();
    graph.vertices.front().scales = true;
    graph.parallelism = 2;
    enlist(1);
    second.send(manager, RegisterTaskManager{TaskManagerId{2}, "worker-2", {.slots = 1}});
    client.send(manager, SubmitJob{job, graph});
    update_all(ready);
    update_all(running);
    worker.forget_mail();
    client.forget_mail();
  }

  Probe& second = probe_at({"worker-2"});
};

TEST_CASE_METHOD(Scaling, "a job goes on with the slots that are left, and takes a checkpoint to use new ones") {
  pass_with_heartbeats(2);
  stop(second.as());
  REQUIRE((update({reader_0, canceled}) && update({writer, canceled})));
  advance(50ms);
  const Tasks fewer = tasks_of(worker.take<SubmitTask>());
  REQUIRE(fewer == Tasks{{{job, 2}, VertexId{0}, 0}, {{job, 2}, VertexId{1}, 0}});
  for (const ExecutionState state : {ready, running}) REQUIRE((update({fewer[0], state}) && update({fewer[1], state})));
  pass_with_heartbeats(3);
  CHECK(worker.take<TriggerCheckpoint>().empty());

  Probe& third = probe_at({"worker-3"});
  third.send(manager, RegisterTaskManager{TaskManagerId{3}, "worker-3", {.slots = 1}});
  pass_with_heartbeats(1);
  const CheckpointOrder last = worker.take_one<TriggerCheckpoint>().checkpoint;
  CHECK((last.closing && !last.final));
  for (const TaskId& task : fewer) acknowledge(task, static_cast<std::uint64_t>(last.id));
  for (const TaskId& task : fewer) REQUIRE(update({task, finished}));
  const auto submitted = third.take_one<SubmitTask>();
  CHECK(submitted.graph.parallelism == 2);
  CHECK(submitted.restore.checkpoint == last.id);
}

TEST_CASE_METHOD(Scaling, "a worker's crash counts, though a neighbor has first reported it as an outage") {
  REQUIRE(
      update({.task = writer, .state = failed, .cause = "cut off", .blame = {.origin = {}, .fault = Fault::outage}}));
  client.forget_mail();
  const Blame crash{.origin = {}, .fault = Fault::doubtful};
  REQUIRE(update({.task = reader_1, .state = failed, .cause = "signal 11", .blame = crash, .with_worker = true}));
  CHECK_THAT(client.take_one<JobWarning>().text, mentions("signal 11"));
}

TEST_CASE_METHOD(Scaling, "a job that has run does not fail for a machine that cannot start it") {
  REQUIRE(update({.task = reader_1, .state = failed, .cause = "no library", .with_worker = true}));
  CHECK(statuses() == Statuses{JobStatus::restarting});
}

TEST_CASE_METHOD(Scaling,
                 "a job that is drained takes a checkpoint first, and then none until all has passed through") {
  client.send(manager, CancelJob{job, true, true});
  const CheckpointOrder first = worker.take_one<TriggerCheckpoint>().checkpoint;
  CHECK_FALSE(first.closing);
  CHECK(worker.take<DrainTask>().empty());
  for (const TaskId& task : all_tasks()) acknowledge(task, static_cast<std::uint64_t>(first.id));
  CHECK(worker.take_one<DrainTask>().task == reader_0);
  client.send(manager, TriggerSavepoint{job});
  CHECK(worker.take<TriggerCheckpoint>().empty());
  update_all(drained);
  CHECK(worker.take_one<TriggerCheckpoint>().checkpoint.closing);
}

TEST_CASE_METHOD(Scaling, "who has asked for a savepoint is told if the job fails first") {
  client.send(manager, TriggerSavepoint{job});
  CHECK_FALSE(worker.take_one<TriggerCheckpoint>().checkpoint.closing);
  stop(second.as());
  CHECK_THAT(client.take_one<Refusal>().reason, mentions("stopped running"));
}

TEST_CASE("a slot pool gives a job all its slots or none, spread over the TaskManagers") {
  SlotPool pool;
  pool.add("a", 2);
  pool.add("b", 2);
  CHECK_FALSE(pool.allocate(job, 5));
  CHECK(pool.free() == 4);
  CHECK(pool.allocate(job, 3) == Addresses{"a", "b", "a"});
  CHECK_FALSE(pool.allocate(other_job, 2));
  pool.release(job);
  pool.release(job);
  CHECK(pool.free() == 4);
}

TEST_CASE("a slot pool names the jobs of a removed TaskManager, whose slots never come back") {
  SlotPool pool;
  pool.add("a", 1);
  pool.add("b", 2);
  REQUIRE(pool.allocate(job, 2) == Addresses{"b", "a"});
  REQUIRE(pool.allocate(other_job, 1) == Addresses{"b"});
  CHECK(pool.remove("a") == std::vector{job});
  pool.release(job);
  CHECK(pool.free() == 1);
}

}  // namespace
}  // namespace flow::test::job_manager
