// Jobs that together use every stateful operator. FLOW_SEEDS sets the seeds of each, and FLOW_FIRST_SEED the first.

#include <cstdlib>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t records = 1000;

/// About ten a second. One in eight lags by up to 3 s, and one in forty by up to 40 s.
Event event_at(std::uint64_t index) {
  const std::uint64_t noise = scramble(index + 1);
  std::uint64_t lag = 0;
  if (noise % 8 == 0) lag = (noise >> 8) % (noise % 40 == 0 ? 40'000 : 3000);
  return {"key-" + std::to_string((noise >> 32) % 13), static_cast<std::int64_t>(index),
          Timestamp::from_seconds(1'700'000'000) + Duration(100 * index) - Duration(lag)};
}

Event other_event_at(std::uint64_t index) { return event_at(3 * index + 1); }

auto events() { return generate(records, &event_at); }

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : usual;
}

struct Simulated : Sandbox {
  /// A second of disorder leaves some records late.
  TimedStream<Event> some_late() { return job.read(events(), by_time().out_of_order(1s)); }
  TimedStream<Event> none_late(std::uint32_t splits) {
    return job.read(events().splits(splits), by_time().out_of_order(1min));
  }
  TimedStream<Event> others() { return job.read(generate(records / 3, &other_event_at), by_time().out_of_order(1min)); }

  void survives_its_seeds() {
    const SimulationReport report = simulate(job, {.first_seed = setting("FLOW_FIRST_SEED", 1),
                                                   .seeds = setting("FLOW_SEEDS", 84),
                                                   .options = options,
                                                   .files = &disk});
    INFO(report.timeline << to_string(report));
    REQUIRE(report.passed());
    CHECK(report.exact);
    CHECK(2 * report.seeds_restored_in_mid_input >= report.seeds);
  }
};

TEST_CASE_METHOD(Simulated, "tumbling windows with lateness and their late records survive faults") {
  sum_per_window(some_late(), tumbling(5s), {.allowed = 10s}).write(files("totals"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "a stale attempt of a job that may overwrite never removes its successors' output") {
  options.if_output_exists = IfOutputExists::overwrite;
  sum_per_window(some_late(), tumbling(2s)).write(files("totals"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "sliding windows with lateness survive faults, in parts that span checkpoints") {
  const auto totals = sum_per_window(some_late(), sliding(12s, 3s), {.allowed = 4s});
  totals.write(files("totals").roll(2000, 1h));
  totals.late().write(files("late").csv());
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "windows of windows over several splits survive faults") {
  const auto as_event = [](const Total& total) { return Event{total.key, total.value, total.window_start}; };
  sum_per_window(sum_per_window(none_late(3), tumbling(2s)).map(as_event), tumbling(20s)).write(files("totals"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "files are read once through faults, with their bad rows kept aside") {
  for (std::uint64_t file = 0; file < 5; ++file) {
    Events part;
    for (std::uint64_t index = 0; index < records / 5; ++index) part.push_back(event_at(file * records / 5 + index));
    const std::string path = "in/" + std::to_string(file) + ".csv";
    write_events(path, part);
    disk.write(path, disk.read(path) + "key-0,twelve,2023-11-14 22:13:20\n");
  }
  options.on_bad_record = OnBadRecord::reject;
  sum_per_window(job.read(files<Event>("in"), by_time().out_of_order(1min))).write(files("totals"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "adaptive watermarks make the same records late through faults") {
  sum_per_window(job.read(events(), by_time().adaptive(0.9, 0s, 10s)), tumbling(1s)).write(files("totals"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "timestamps assigned after the source make the same records late through faults") {
  sum_per_window(job.read(events()).assign_timestamps(by_time().out_of_order(1s)), tumbling(2s)).write(files("totals"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "sessions with lateness survive faults") {
  some_late()
      .key_by(&Event::key)
      .window(sessions(2s))
      .allowed_lateness(5s)
      .aggregate(sum(&Event::value))
      .write(print());
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "triggers and evictors survive faults") {
  const auto keyed = some_late().key_by(&Event::key);
  keyed.window(tumbling(20s)).trigger(every(3s)).aggregate(sum(&Event::value)).write(files("early"));
  keyed.count_window(5, 2).aggregate(sum(&Event::value)).write(files("counted"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "window joins and interval joins survive faults") {
  const auto both = none_late(2).key_by(&Event::key).connect(others().key_by(&Event::key));
  const auto pair_up = [](const Event& left, const Event& right) { return left.value * 10'000 + right.value; };
  both.window(tumbling(2s)).join(pair_up).write(files("windowed"));
  both.interval_join(between(-1s, 1s), pair_up).write(files("near"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "timers and state with a TTL survive faults") {
  using Recent = ListState<std::int64_t>;
  const auto on_record = [](const Event& event, Recent& recent, Context<Event>& context) {
    recent.add(event.value);
    if (event.value % 3 == 0) context.set_timer(event.time + 4s);
  };
  const auto on_timer = [](const std::string& key, Timer timer, Recent& recent, Context<Event>& context) {
    context.emit(Event{key, static_cast<std::int64_t>(recent.size()), timer.time});
  };
  some_late().key_by(&Event::key).process(Recent(ttl(6s).event_time()), on_record, on_timer).write(files("sizes"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "a rolling reduce survives faults") {
  const auto add = [](const Event& total, const Event& next) {
    return Event{next.key, total.value + next.value, next.time};
  };
  job.read(events()).key_by(&Event::key).reduce(add).write(files("running"));
  survives_its_seeds();
}

TEST_CASE_METHOD(Simulated, "broadcast rules survive faults") {
  // Which rules a record meets is a race, so only their sum at the end of the input is written.
  const auto rules =
      job.read(range(1, 40)).broadcast(std::int64_t{0}, [](std::int64_t rule, std::int64_t& sum) { sum += rule; });
  const auto on_record = [](const Event&, const std::int64_t&, std::int64_t& count, Context<Event>& context) {
    ++count;
    context.set_processing_timer(Timestamp::max() - 1ms);
  };
  const auto on_timer = [](const std::string& key, Timer, const std::int64_t& sum, std::int64_t& count,
                           Context<Event>& context) { context.emit(Event{key, count * 10'000 + sum, {}}); };
  job.read(events())
      .key_by(&Event::key)
      .connect(rules)
      .process(std::int64_t{0}, on_record, on_timer)
      .write(files("out"));
  survives_its_seeds();
}

}  // namespace
}  // namespace flow::test
