#include "tests/actors/user/application.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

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

TEST_CASE_METHOD(Application, "several actors can feed one job") {
  Job fed_twice;
  std::multiset<std::int64_t> numbers;
  fed_twice.read(from_actor<std::int64_t>(system.spawn(counter, 2)))
      .union_with(fed_twice.read(from_actor<std::int64_t>(system.spawn(counter, 3))))
      .write(collect(numbers));
  TestRun run(fed_twice);
  settle(run);
  CHECK(run.finish().status == JobStatus::finished);
  CHECK(numbers == std::multiset<std::int64_t>{0, 0, 1, 1, 2});
}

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

}  // namespace
}  // namespace flow::test
