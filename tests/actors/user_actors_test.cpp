#include <csignal>
#include <numeric>
#include <sstream>

#include <caf/all.hpp>
#include <flow/actors.hpp>

#include "actors/hosts/virtual_system.hpp"
#include "libflow/plan/compile.hpp"
#include "libflow/runtime/channels.hpp"
#include "libflow/runtime/task.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/channel_text.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<std::int64_t>;

Numbers up_to(std::size_t end) {
  Numbers numbers(end);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// The requests that an actor has put off, for the test to answer.
template <class Request>
struct Desk {
  caf::behavior open(caf::event_based_actor* self) {
    return {
        [this, self](const Request& request) {
          requests.push_back(request);
          promises.push_back(self->make_response_promise());
        },
        [this](const Committed& news) { committed = news.before; },
    };
  }

  std::vector<Request> requests;
  std::vector<caf::response_promise> promises;
  std::optional<std::uint64_t> committed;
};

/// Supplies the numbers from 0 up to `count`.
Feeder<std::int64_t>::behavior_type counter(std::uint64_t count) {
  return {
      [count](const Demand& demand) {
        Supply<std::int64_t> supply{demand.from, Numbers(std::min<std::uint64_t>(demand.count, count - demand.from))};
        std::iota(supply.records.begin(), supply.records.end(), demand.from);
        supply.last = demand.from + supply.records.size() == count;
        return supply;
      },
      [](const Committed&) {},
  };
}

using Echo = caf::typed_actor<caf::replies_to<std::int64_t>::with<std::int64_t>>;

Echo::behavior_type echo() {
  return {[](std::int64_t number) { return number; }};
}

/// An application's actors, in a system of their own that runs only when the test says so.
struct Application {
  template <class Request>
  caf::actor clerk(Desk<Request>& desk) {
    return system.spawn([&desk](caf::event_based_actor* self) { return desk.open(self); });
  }

  std::size_t run_actors() { return static_cast<caf::scheduler::test_coordinator&>(system.scheduler()).run(); }

  /// No time passes, so a job that polled instead of being woken would stand still.
  void settle(TestRun& run) {
    run.settle();
    while (run_actors() > 0) run.settle();
  }

  std::ostringstream printed;
  VirtualSystem world{Timestamp(), 1, local_file_system(), printed};
  caf::actor_system& system = world.system();
};

struct Feeding : Application {
  void supply(TestRun& run, Supply<Event> supply) {
    desk.promises.back().deliver(std::move(supply));
    settle(run);
  }

  Job job_with(FeedOptions options) const {
    Job job;
    job.read(from_actor<Event>(feeder, options)).write(sink);
    return job;
  }

  Desk<Demand> desk;
  caf::actor feeder = clerk(desk);
  StallingSink<Event> sink;
};

TEST_CASE_METHOD(Feeding, "an actor's records move event time, and each demand starts where the last supply ended") {
  Job job;
  Observer observer;
  observer.watch(sum_per_window(job.read(from_actor<Event>(feeder, {.demand = 3}), by_time().in_order())));
  TestRun run(job);
  settle(run);
  supply(run, {0, at_each({1, 2})});
  CHECK(observer.rows().empty());
  supply(run, {2, at_each({3, 11, 12})});
  CHECK(observer.rows() == Lines{"k [0,10) 3"});
  REQUIRE(desk.requests.size() == 3);
  CHECK(desk.requests[2].from == 5);
  CHECK(desk.requests[2].count == 3);
  CHECK_FALSE(desk.committed);

  supply(run, {.from = 5, .last = true});
  CHECK(run.summary().status == JobStatus::finished);
  CHECK(observer.rows() == Lines{"k [0,10) 3", "k [10,20) 2"});
  CHECK(desk.committed == 5U);
}

TEST_CASE_METHOD(Application, "a stalled job stops asking its feeder, and then gets every record in order") {
  const StallingSink<std::int64_t> sink;
  Job job;
  job.read(from_actor<std::int64_t>(system.spawn(counter, 1000), {.demand = 7})).write(sink);
  TestRun run(job, {.options = {.parallelism = 2, .batch_size = 4}});
  settle(run);
  run.advance(1s);
  settle(run);
  CHECK(run.summary().read < 100);

  sink.allow_all();
  run.advance(1s);
  settle(run);
  CHECK(run.summary().status == JobStatus::finished);
  CHECK(sink.taken() == up_to(1000));
}

TEST_CASE_METHOD(Feeding, "a reader opened at another's position demands exactly the records not yet emitted") {
  const auto source = from_actor<Event>(feeder);
  const Options options;
  const OperatorContext context{{}, "source", 1, options, world.host().environment, {}, [] {}};
  TypedBatch<Event> batch({});
  const std::function<void(const BadRecord&)> reject;
  std::vector<Mark> watermarks;
  const ReadRequest two{batch, SplitId{1}, 2, reject, watermarks};

  const auto first = source.open(source.list_splits(context).at(0), context);
  CHECK(first->serve(two) == ReadStatus::empty);
  run_actors();
  desk.promises.back().deliver(Supply<Event>{0, at_each({1, 2, 3})});
  CHECK(first->serve(two) == ReadStatus::more);

  source.open(first->position(), context)->serve(two);
  run_actors();
  CHECK(desk.requests.back().from == 2);
}

TEST_CASE_METHOD(Feeding, "an actor that supplies nothing is asked again only after a pause") {
  TestRun run(job_with({}));
  settle(run);
  supply(run, {});
  CHECK(desk.requests.size() == 1);
  run.advance(100ms);
  settle(run);
  CHECK(desk.requests.size() == 2);
}

TEST_CASE_METHOD(Feeding, "a feeder that breaks the protocol fails the job, and is told to forget nothing") {
  sink.allow_all();
  TestRun run(job_with({.demand = 2}));
  settle(run);
  supply(run, {0, at_each({1})});

  SECTION("by a gap") {
    CHECK_THROWS_WITH(supply(run, {2, at_each({3})}), mentions("from number 2, but the demand was from 1"));
  }
  SECTION("by a repeat") {
    CHECK_THROWS_WITH(supply(run, {0, at_each({1})}), mentions("from number 0, but the demand was from 1"));
  }
  SECTION("by too many records") {
    CHECK_THROWS_WITH(supply(run, {1, at_each({2, 3, 4})}), mentions("supplied 3 records, but the demand was for 2"));
  }
  SECTION("by another type") {
    desk.promises.back().deliver(42);
    CHECK_THROWS_WITH(settle(run), mentions("answered with (42), which is not a flow::Supply"));
  }
  SECTION("by sending instead of answering") {
    caf::anon_send(caf::actor_cast<caf::actor>(desk.promises.back().source()), Supply<Event>{1, at_each({2})});
    CHECK_THROWS_WITH(settle(run), mentions("a message that is not an answer"));
  }
  SECTION("by dying") {
    caf::anon_send_exit(feeder, caf::exit_reason::kill);
    CHECK_THROWS_WITH(settle(run),
                      mentions("\"from-actor\" failed: actor") && mentions("still needed it") && mentions("kill"));
  }
  run_actors();
  CHECK(sink.taken() == at_each({1}));
  CHECK_FALSE(desk.committed);
}

TEST_CASE_METHOD(Feeding, "a feeder may exit as soon as it has supplied its last records") {
  sink.allow_all();
  TestRun run(job_with({}));
  settle(run);
  desk.promises.back().deliver(Supply<Event>{0, at_each({1}), true});
  caf::anon_send_exit(feeder, caf::exit_reason::user_shutdown);
  run_actors();
  CHECK(run.finish().written == 1);
}

TEST_CASE_METHOD(Application, "a receiving actor has a bounded number of records, and the job ends after the last") {
  Desk<std::int64_t> desk;
  Job job;
  job.read(range(0, 20)).write(to_actor(clerk(desk), {.max_in_flight = 8}));
  TestRun run(job);
  for (std::size_t answered = 0; answered < 20; ++answered) {
    settle(run);
    REQUIRE(desk.requests == up_to(std::min<std::size_t>(answered + 8, 20)));
    CHECK(run.summary().status == JobStatus::running);
    desk.promises[answered].deliver(caf::unit);
  }
  settle(run);
  CHECK(run.summary().status == JobStatus::finished);
}

TEST_CASE_METHOD(Application, "an actor can receive records in batches, under the same bound") {
  using Receiver = caf::typed_actor<caf::reacts_to<Numbers>>;
  Numbers received;
  std::size_t largest = 0;
  const Receiver receiver = system.spawn([&]() -> Receiver::behavior_type {
    return {[&](const Numbers& batch) {
      received.insert(received.end(), batch.begin(), batch.end());
      largest = std::max(largest, batch.size());
    }};
  });
  Job job;
  job.read(range(0, 1000)).write(batches_to_actor(receiver, {.max_in_flight = 50}));
  TestRun run(job);
  settle(run);
  CHECK(received == up_to(1000));
  CHECK(largest > 1);
  CHECK(largest <= 50);
}

TEST_CASE_METHOD(Application, "a record that its actor does not take fails the job") {
  Desk<std::int64_t> desk;
  const caf::actor receiver = clerk(desk);
  Job job;
  job.read(from_actor<std::int64_t>(system.spawn(counter, 2))).write(to_actor(receiver));

  SECTION("if the actor is dead from the start") {
    caf::anon_send_exit(receiver, caf::exit_reason::kill);
    run_actors();
    TestRun run(job);
    CHECK_THROWS_WITH(settle(run), mentions("\"to-actor\" failed") && mentions("still needed it") && mentions("kill"));
  }
  SECTION("if it answers with an error") {
    TestRun run(job);
    settle(run);
    desk.promises.at(0).deliver(caf::unit);
    desk.promises.at(1).deliver(caf::make_error(caf::sec::invalid_argument));
    CHECK_THROWS_WITH(settle(run), mentions("record 1 of actor") && mentions("invalid_argument"));
  }
}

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

struct Inspected {
  std::int32_t kept = 0;
  std::int32_t skipped = 0;
};
BOOST_DESCRIBE_STRUCT(Inspected, (), (kept, skipped))

template <class Inspector>
typename Inspector::result_type inspect(Inspector& inspector, Inspected& value) {
  return inspector(value.kept);
}

TEST_CASE_METHOD(Application, "CAF serializes a described struct, by its own inspect function if it has one") {
  std::vector<char> bytes;
  Event event = at(7, "tea", 3);
  Inspected inspected{1, 2};
  REQUIRE_FALSE(caf::binary_serializer(system, bytes)(event, inspected));
  event = {};
  inspected = {};
  REQUIRE_FALSE(caf::binary_deserializer(system, bytes)(event, inspected));
  CHECK(event == at(7, "tea", 3));
  CHECK(inspected.kept == 1);
  CHECK(inspected.skipped == 0);
}

// From here on the threads are real.

struct FairConfig : caf::actor_system_config {
  explicit FairConfig(std::size_t threads = 2) { configure_scheduler(*this, threads); }
};

struct RealApplication {
  FairConfig config;
  caf::actor_system system{config};
};

/// Takes `count` numbers through a feeder, an echo and a receiver in `system`.
Job relay(caf::actor_system& system, std::uint64_t count, Numbers& received) {
  const caf::actor receiver = system.spawn(
      [&received]() -> caf::behavior { return {[&received](std::int64_t number) { received.push_back(number); }}; });
  Job job;
  ask<std::int64_t>(job.read(from_actor<std::int64_t>(system.spawn(counter, count))), system.spawn(echo))
      .write(to_actor(receiver));
  return job;
}

Job endless_job() {
  Job job;
  job.read(generate([](std::uint64_t number) { return static_cast<std::int64_t>(number); })).write(discard());
  return job;
}

TEST_CASE_METHOD(RealApplication, "several jobs run at once in an application's system, and each can be stopped") {
  Numbers first;
  Numbers second;
  const JobHandle endless = start(system, endless_job());
  const JobHandle one = start(system, relay(system, 10'000, first));
  const JobHandle other = start(system, relay(system, 5'000, second));
  CHECK(one.wait().written == 10'000);
  CHECK(other.wait().status == JobStatus::finished);
  CHECK(first == up_to(10'000));
  CHECK(second == up_to(5'000));

  endless.stop();
  CHECK(endless.wait().status == JobStatus::canceled);
  endless.stop();
  one.stop();
  CHECK(one.wait().status == JobStatus::finished);
  // The handles are still here, but they keep no actor alive.
  system.await_all_actors_done();
}

TEST_CASE_METHOD(RealApplication, "a job's failure reaches callbacks, actors and whoever waits, even after the end") {
  Job job;
  job.read(range(0, 1)).write(callback([](std::int64_t) { throw Error("out of tea"); }));
  const caf::scoped_actor owner(system);
  const JobHandle handle = start(system, job);
  Lines heard;
  const auto listen = [&](const JobEnded& end) { heard.push_back(end.failure.value_or("")); };
  handle.on_end(listen);
  handle.notify(caf::actor_cast<caf::actor>(owner));

  CHECK_THROWS_AS(handle.wait(), JobFailed);
  handle.on_end(listen);
  owner->receive(listen);
  CHECK(heard == Lines(3, "\"callback\" failed: out of tea"));
}

TEST_CASE_METHOD(RealApplication, "an actor can start a job, drop its handle and hear of its end") {
  std::optional<JobStatus> status;
  system.spawn([&](caf::event_based_actor* self) -> caf::behavior {
    Job job;
    job.read(range(0, 10)).write(discard());
    start(self->system(), job).notify(caf::actor_cast<caf::actor>(self));
    return {[&](const JobEnded& end) { status = end.summary.status; }};
  });
  system.await_all_actors_done();
  CHECK(status == JobStatus::finished);
}

TEST_CASE_METHOD(RealApplication, "a job that cannot run is refused by start") {
  CHECK_THROWS_WITH(start(system, Job()), mentions("the job is empty"));
}

TEST_CASE("an application's actor that never rests does not starve a job, even on one thread") {
  FairConfig config(1);
  caf::actor_system system(config);
  const caf::actor restless = system.spawn([](caf::event_based_actor* self) -> caf::behavior {
    self->send(self, 0);
    return {[self](int) { self->send(self, 0); }};
  });
  Numbers received;
  CHECK(start(system, relay(system, 100, received)).wait().written == 100);
  caf::anon_send_exit(restless, caf::exit_reason::kill);
}

TEST_CASE("a scheduler that would starve a job is refused, with the remedy") {
  Numbers received;
  const auto run_under = [&](caf::atom_value policy, std::size_t throughput) {
    caf::actor_system_config config;
    config.set("scheduler.policy", policy).set("scheduler.max-throughput", throughput);
    caf::actor_system system(config);
    return start(system, relay(system, 10, received)).wait();
  };
  CHECK_THROWS_WITH(run_under(caf::atom("stealing"), 16), mentions("work stealing") && mentions("configure_scheduler"));
  CHECK_THROWS_WITH(run_under(caf::atom("sharing"), 100'000), mentions("max-throughput above 256"));
  CHECK(run_under(caf::atom("sharing"), 16).written == 10);
}

TEST_CASE("flow::run can use actors of another system, which outlive it") {
  caf::actor_system_config defaults;
  caf::actor_system system(defaults);
  Numbers received;
  const Job job = relay(system, 5'000, received);
  for (int round = 0; round < 3; ++round) {
    received.clear();
    run(job);
    CHECK(received == up_to(5'000));
  }
}

TEST_CASE_METHOD(RealApplication, "a signal that lands on the application's thread still stops flow::main in order") {
  const caf::actor interrupter = system.spawn([]() -> caf::behavior {
    return {[](std::int64_t number) {
      if (number == 0) std::raise(SIGTERM);
    }};
  });
  std::string name = "interrupted";
  char* argument = name.data();
  const auto build = [&](Job& job) {
    job.read(from_actor<std::int64_t>(system.spawn(counter, std::uint64_t{1} << 60))).write(to_actor(interrupter));
  };
  CHECK(flow::main(1, &argument, build) == 128 + SIGTERM);
}

}  // namespace
}  // namespace flow::test
