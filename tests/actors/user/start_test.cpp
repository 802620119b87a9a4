// Jobs in an application's actor system, on real threads.

#include <csignal>
#include <netinet/in.h>

#include "actors/transport/descriptor.hpp"
#include "tests/actors/user/application.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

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

bool is_open(int port) {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in place{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
  return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&place), sizeof(place)) == 0;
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

TEST_CASE_METHOD(RealApplication, "a job's web port opens after its link is given, and closes when the job ends") {
  int port = 0;
  const auto take_link = [&](const std::string& link) {
    port = std::stoi(link.substr(link.rfind(':') + 1));
    CHECK_FALSE(is_open(port));
  };
  const JobHandle job = start(system, endless_job(), {.web_port = 0}, {.on_web_link = take_link});
  CHECK(is_open(port));
  job.stop();
  job.wait();
  CHECK_FALSE(is_open(port));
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
