#include "libflow/plan/compile.hpp"
#include "libflow/runtime/channels.hpp"
#include "libflow/runtime/task.hpp"
#include "tests/actors/user/application.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/channel_text.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// One subtask of `ask` in front of a window, with the test at both ends of it.
struct Asking : Application, TaskLink {
  void open(AskOptions options) {
    Job job;
    sum_per_window(ask<Event>(read_events(job, {}), clerk(desk), options)).write(discard());
    const auto program = compile(job, {.parallelism = 1}, "run");
    const TaskId id{.attempt = {}, .vertex = VertexId{1}};
    in = input_channels(program->graph, id).at(0);
    task.emplace(program, SubmitTask{id, program->graph, {}}, world.host().environment, *this);
    after({Watermark{in, ms(0)}});
  }

  /// What the subtask sends on after these events.
  Lines after(const std::vector<ChannelEvent>& events) {
    for (const ChannelEvent& event : events) task->receive(event);
    for (bool busy = true; busy;) busy = task->step();
    run_actors();
    Lines lines = text_of(sent);
    for (const ChannelEvent& event : std::exchange(sent, {})) {
      if (const auto* records = std::get_if<Records>(&event)) task->receive(Credit{records->channel, records->batch});
    }
    return lines;
  }

  /// Answers with ten times the value.
  Lines after_answering(std::size_t request) {
    desk.promises.at(request).deliver(at(0, "k", desk.requests.at(request).value * 10));
    return after({});
  }

  void send_downstream(ChannelEvent event) override { sent.push_back(std::move(event)); }
  void send_upstream(Credit) override {}
  void report(TaskReport) override {}
  void acknowledge(AcknowledgeCheckpoint, const std::string&) override {}
  std::function<void()> waker() override {
    return [] {};
  }

  Desk<Event> desk;
  ChannelId in;
  std::vector<ChannelEvent> sent;
  std::optional<Task> task;
};

TEST_CASE_METHOD(Asking, "requests stay in flight across batches and watermarks, which leave in their order") {
  open({.max_in_flight = 3});
  CHECK(after({Records{in, batch_of({1, 2}, {{1, ms(1)}, {2, ms(2)}})}, Watermark{in, ms(3)},
               Records{in, batch_of({4, 5}, {{1, ms(4)}})}})
            .empty());
  CHECK(desk.requests.size() == 3);
  CHECK(after_answering(2).empty());
  CHECK(desk.requests.size() == 3);
  CHECK(after_answering(0) == Lines{"records 10 @1"});
  CHECK(desk.requests.size() == 4);
  CHECK(after_answering(1) == Lines{"records 20 @3 40 @4"});
  CHECK(after_answering(3) == Lines{"records 50"});
}

TEST_CASE_METHOD(Asking, "no request is in flight across a barrier, idleness or the end of input") {
  open({});
  const std::vector<ChannelEvent> boundaries{CheckpointBarrier{in, {CheckpointId{1}}}, Idle{in}, EndOfInput{in}};
  const ChannelEvent& boundary = boundaries.at(GENERATE(0U, 1U, 2U));
  CHECK(after({Records{in, batch_of({1})}, boundary}).empty());
  CHECK(after_answering(0) == Lines{"records 10", text_of(std::vector{boundary}).front()});
}

TEST_CASE_METHOD(Application, "an answer has the time of its record") {
  const caf::actor blanker = system.spawn([]() -> caf::behavior { return {[](const Event&) { return at(999); }}; });
  Job job;
  Observer observer;
  observer.watch(sum_per_window(ask<Event>(read_events(job, at_each({1, 2, 11})), blanker)));
  TestRun run(job);
  settle(run);
  CHECK(observer.rows() == Lines{"k [0,10) 2", "k [10,20) 1"});
}

/// Asks about 0, 1 and 2, with a timeout of 5 s.
struct ThreeQuestions : Application {
  Job job_with(std::function<std::int64_t(std::int64_t)> fallback) {
    Job job;
    const auto numbers = job.read(from_actor<std::int64_t>(system.spawn(counter, 3)));
    ask<std::int64_t>(numbers, oracle, {.timeout = 5s}, std::move(fallback)).name("look-up").write(collect(results));
    return job;
  }

  void answer(std::size_t request) { desk.promises.at(request).deliver(desk.requests.at(request) + 100); }

  Desk<std::int64_t> desk;
  caf::actor oracle = clerk(desk);
  Numbers results;
};

TEST_CASE_METHOD(ThreeQuestions, "a request that fails names the operator, the cause and the record") {
  TestRun run(job_with({}));
  settle(run);
  answer(0);
  answer(2);
  run.advance(4999ms);
  const std::string place = "\"look-up\" failed: actor " + std::to_string(oracle.id());

  SECTION("by its timeout") {
    CHECK_THROWS_WITH(run.advance(1ms), mentions("record 1 of") && mentions(place + " did not answer within 5s"));
  }
  SECTION("by its actor's death") {
    caf::anon_send_exit(oracle, caf::exit_reason::kill);
    CHECK_THROWS_WITH(settle(run), mentions("record 1 of") && mentions(place + " ended"));
  }
  SECTION("by an answer of another type") {
    desk.promises.at(1).deliver(std::string("many"));
    CHECK_THROWS_WITH(settle(run), mentions("record 1 of") && mentions(place + " answered with (\"many\")"));
  }
}

TEST_CASE_METHOD(ThreeQuestions, "a fallback stands in for an answer that is too late") {
  TestRun run(job_with([](std::int64_t number) { return -number; }));
  settle(run);
  answer(0);
  answer(2);
  run.advance(5s);
  answer(1);
  run.finish();
  CHECK(results == Numbers{100, -1, 102});
}

TEST_CASE_METHOD(Application, "a stall further down the job does not time out requests that were answered") {
  const StallingSink<std::int64_t> sink;
  Job job;
  ask<std::int64_t>(job.read(range(0, 200)), system.spawn(echo), {.max_in_flight = 10, .timeout = 1s}).write(sink);
  TestRun run(job, {.options = {.batch_size = 4}});
  settle(run);
  run.advance(3s);
  sink.allow_all();
  run.advance(10ms);
  settle(run);
  CHECK(sink.taken() == up_to(200));
}

TEST_CASE_METHOD(Application, "an empty handle and limits of zero are refused when the job is built") {
  Job job;
  const auto numbers = job.read(range(0, 1));
  const Echo actor = system.spawn(echo);
  const auto untyped = caf::actor_cast<caf::actor>(actor);
  CHECK_THROWS_WITH(from_actor<std::int64_t>(caf::actor()), mentions("handle is empty"));
  CHECK_THROWS_WITH(from_actor<std::int64_t>(untyped, {.demand = 0}), mentions("at least 1"));
  CHECK_THROWS_WITH(numbers.write(to_actor(untyped, {.max_in_flight = 0})), mentions("at least 1"));
  CHECK_THROWS_WITH(ask<std::int64_t>(numbers, actor, {.max_in_flight = 0}), mentions("at least 1"));
  CHECK_THROWS_WITH(ask<std::int64_t>(numbers, actor, {.timeout = 0s}), mentions("timeout"));
}

}  // namespace
}  // namespace flow::test
