#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

struct Basket {
  std::int64_t total = 0;
};
BOOST_DESCRIBE_STRUCT(Basket, (), (total))

struct LabelledBasket {
  std::string label = "plain";
  std::int64_t total = 0;
};
BOOST_DESCRIBE_STRUCT(LabelledBasket, (), (label, total))

struct WeighedBasket {
  double total = 0;
};
BOOST_DESCRIBE_STRUCT(WeighedBasket, (), (total))

struct Visits {
  ListState<std::int64_t> by_event_time{ttl(12s).event_time()};
  ValueState<std::int64_t> by_clock{ttl(3s)};
};
BOOST_DESCRIBE_STRUCT(Visits, (), (by_event_time, by_clock))

std::string text(const Event& event) { return event.key + "=" + std::to_string(event.value); }
std::string pair_text(const Event& left, const Event& right) { return text(left) + " with " + text(right); }

/// Two live inputs and an output, which outlast the jobs that are built on them.
struct Bench : Sandbox {
  TimedStream<Event> lefts() { return job.read(left, by_time().out_of_order(2s)); }
  TimedStream<Event> rights() { return job.read(right, by_time().out_of_order(2s)); }
  auto keyed() { return lefts().key_by(&Event::key); }
  auto connected() {
    const auto first = keyed();
    return first.connect(rights().key_by(&Event::key));
  }

  void show(const Stream<std::string>& lines) const { lines.write(out); }
  void show(const StreamWithLate<Total, Event>& totals) const {
    show(totals.map(text_of));
    show(totals.late().map([](const Event& event) { return "late " + text(event); }));
  }
  void show(const StreamWithLate<std::string, Either<Event, Event>>& pairs) const {
    pairs.write(out);
    show(pairs.late().map(
        [](const Either<Event, Event>& late) { return "late " + text(late.left ? *late.left : *late.right); }));
  }

  void start(std::uint32_t parallelism) {
    options.parallelism = parallelism;
    run.emplace(job, TestOptions{.options = options, .now = now, .files = &disk});
  }

  /// Leaves an empty job to be built anew.
  void stop() {
    options.from_savepoint = run->stop().savepoint;
    now = run->now();
    run.reset();
    job = Job();
  }

  Lines results() {
    left.close();
    right.close();
    run->finish();
    Lines lines = out.take();
    std::ranges::sort(lines);
    return lines;
  }

  TestSource<Event> left{2};
  TestSource<Event> right;
  TestSink<std::string> out;
  Timestamp now = TestOptions().now;
  std::optional<TestRun> run;
};

template <class State, class KeyOf = std::string Event::*>
void add_baskets(Bench& bench, const Stream<Event>& events, KeyOf key_of = &Event::key) {
  bench.show(events.key_by(key_of).process(State(), [](const Event& event, State& basket, Context<std::string>& out) {
    basket.total += static_cast<decltype(basket.total)>(event.value);
    std::string line = event.key + " " + std::to_string(basket.total);
    if constexpr (requires { basket.label; }) line += " " + basket.label;
    out.emit(line);
  }));
}

void add_visits(Bench& bench, const TimedStream<Event>& events) {
  const auto report = [](const std::string& what, Visits& visits, Context<std::string>& out) {
    out.emit(what + ": " + std::to_string(visits.by_event_time.size()) + " " +
             std::to_string(visits.by_clock.get().value_or(0)));
  };
  bench.show(events.key_by(&Event::key)
                 .process(
                     Visits(),
                     [report](const Event& event, Visits& visits, Context<std::string>& context) {
                       report(text(event), visits, context);
                       visits.by_event_time.add(event.value);
                       visits.by_clock.set(event.value);
                       context.set_timer(event.time + 5s);
                       context.set_processing_timer(context.now() + 2500ms);
                     },
                     [report](const std::string& key, Timer timer, Visits& visits, Context<std::string>& context) {
                       report(key + " at " + to_string(timer.time), visits, context);
                     })
                 .name("visits"));
}

auto factors(Bench& bench) {
  return bench.job.read(bench.right).broadcast(std::int64_t{1}, [](const Event& rule, std::int64_t& factor) {
    factor += rule.value;
  });
}

using Build = void (*)(Bench&);

const std::map<std::string, Build>& stateful_jobs() {
  static const std::map<std::string, Build> jobs{
      {"tumbling", [](Bench& b) { b.show(sum_per_window(b.lefts())); }},
      {"revised", [](Bench& b) { b.show(sum_per_window(b.lefts(), tumbling(5s), {6s})); }},
      {"final only", [](Bench& b) { b.show(sum_per_window(b.lefts(), sliding(10s, 5s), {4s, true})); }},
      {"sliding", [](Bench& b) { b.show(sum_per_window(b.lefts(), sliding(12s, 3s))); }},
      {"sliding, revised", [](Bench& b) { b.show(sum_per_window(b.lefts(), sliding(10s, 4s), {5s})); }},
      {"two sources", [](Bench& b) { b.show(sum_per_window(b.lefts().union_with(b.rights()))); }},
      {"sessions",
       [](Bench& b) { b.show(b.keyed().window(sessions(4s)).allowed_lateness(3s).aggregate(sum(&Event::value))); }},
      {"early firings",
       [](Bench& b) { b.show(b.keyed().window(tumbling(20s)).trigger(every(3s)).aggregate(sum(&Event::value))); }},
      {"count windows",
       [](Bench& b) { b.show(b.keyed().count_window(3, 2).aggregate(sum(&Event::value)).map(text_of)); }},
      {"window join", [](Bench& b) { b.show(b.connected().window(tumbling(10s)).join(pair_text)); }},
      {"interval join", [](Bench& b) { b.show(b.connected().interval_join(between(-4s, 6s), pair_text)); }},
      {"timers and TTL", [](Bench& b) { add_visits(b, b.lefts()); }},
      {"reduce",
       [](Bench& b) {
         b.show(b.keyed()
                    .reduce([](const Event& x, const Event& y) { return at(0, x.key, x.value + y.value); })
                    .map(text));
       }},
      {"rules",
       [](Bench& b) {
         b.show(b.lefts().rebalance().connect(factors(b)).flat_map([](const Event& event, std::int64_t factor) {
           return text(event) + "*" + std::to_string(factor);
         }));
       }},
      {"keyed rules",
       [](Bench& b) {
         b.show(b.keyed()
                    .connect(factors(b))
                    .process(std::int64_t{0}, [](const Event& event, std::int64_t factor, std::int64_t& total,
                                                 Context<std::string>& out) {
                      out.emit(event.key + std::to_string(total += factor * event.value));
                    }));
       }},
      {"assigned timestamps",
       [](Bench& b) {
         b.show(sum_per_window(b.job.read(b.right).assign_timestamps(by_time().in_order()), tumbling(3s)));
       }},
      {"adaptive watermarks",
       [](Bench& b) { b.show(sum_per_window(b.job.read(b.left, by_time().adaptive(0.6, 0s, 8s)), tumbling(2s))); }},
  };
  return jobs;
}

/// The seed picks the input. The right source ends two thirds of the way through.
Lines results_of(Build build, std::uint32_t seed, bool interrupted) {
  std::mt19937 input(seed);
  std::mt19937 interruptions(seed + 1);
  Bench bench;
  build(bench);
  bench.start(2);
  for (std::int64_t step = 0; step < 60; ++step) {
    const auto behind = static_cast<std::int64_t>(input() % 3 == 0 ? input() % 14 : 0);
    const Event event = at(100 + step - behind, std::string(1, static_cast<char>('a' + input() % 4)), step + 1);
    if (step == 40) bench.right.close();
    const auto partition = static_cast<std::uint32_t>(input() % 3);
    partition == 2 && step < 40 ? bench.right.push(event) : bench.left.push(partition % 2, event);
    bench.run->advance(1s);
    if (!interrupted || interruptions() % 3 != 0 || bench.run->summary().status == JobStatus::finished) continue;
    bench.stop();
    build(bench);
    bench.start(1 + static_cast<std::uint32_t>(interruptions() % 4));
  }
  return bench.results();
}

TEST_CASE("savepoints at changing parallelism leave the results of every stateful operator as they were") {
  const std::uint32_t seed = GENERATE(Catch::Generators::range(0U, 5U));
  for (const auto& [name, build] : stateful_jobs()) {
    CAPTURE(name, seed);
    const Lines undisturbed = results_of(build, seed, false);
    CHECK(undisturbed.size() > 3);
    CHECK(results_of(build, seed, true) == undisturbed);
  }
}

/// A job that has been stopped after one record, with the next one waiting.
struct Stopped : Bench {
  explicit Stopped(Build build) {
    build(*this);
    start(2);
    left.push(at(1, "k", 3));
    run->settle();
    stop();
    out.take();
    left.push(at(2, "k", 4));
  }

  Lines resume() {
    start(3);
    return results();
  }
};

TEST_CASE("state finds its operator after a filter has been put before it") {
  Stopped bench([](Bench& b) { add_baskets<Basket>(b, b.lefts()); });
  bench.left.push(at(3, "k", -1));
  add_baskets<Basket>(bench, bench.lefts().filter([](const Event& event) { return event.value > 0; }));
  CHECK(bench.resume() == Lines{"k 7"});
}

TEST_CASE("a member that state has gained starts with its default") {
  Stopped bench([](Bench& b) { add_baskets<Basket>(b, b.lefts()); });
  add_baskets<LabelledBasket>(bench, bench.lefts());
  CHECK(bench.resume() == Lines{"k 7 plain"});
}

TEST_CASE("a stateful operator that is new starts empty") {
  Stopped bench([](Bench& b) { b.show(sum_per_window(b.lefts())); });
  const auto events = bench.lefts();
  add_baskets<Basket>(bench, events);
  bench.show(sum_per_window(events));
  CHECK(bench.resume() == Lines{"k 4", "k [0,10) 7"});
}

TEST_CASE("state that no longer fits is refused by its operator's name") {
  Stopped bench([](Bench& b) { add_baskets<Basket>(b, b.lefts()); });
  std::string reason;
  SECTION("another type") {
    add_baskets<WeighedBasket>(bench, bench.lefts());
    reason = "\"total\" was int64, and is now float64";
  }
  SECTION("another type of key") {
    add_baskets<Basket>(bench, bench.lefts(), &Event::value);
    reason = "its keys are text, and not int64";
  }
  SECTION("no such operator") {
    bench.show(bench.lefts().map(text));
    reason = "no operator of that name";
  }
  SECTION("a stateless operator of that name") {
    bench.show(bench.lefts().map(text).name("process"));
    reason = "a process function, and not nothing";
  }
  CHECK_THROWS_WITH(bench.resume(), mentions("\"process\"") && mentions(reason));
  CHECK(bench.out.values().empty());
}

TEST_CASE("windows of another shape are refused by their operator's name") {
  Stopped bench([](Bench& b) { b.show(sum_per_window(b.lefts())); });
  SECTION("size") { bench.show(sum_per_window(bench.lefts(), tumbling(20s))); }
  SECTION("slide") { bench.show(sum_per_window(bench.lefts(), sliding(10s, 5s))); }
  SECTION("kind") { stateful_jobs().at("sessions")(bench); }
  CHECK_THROWS_WITH(bench.resume(), mentions("\"window\"") && mentions("cannot be restored"));
}

/// The job of `fixtures/format-1`. Neither may change: they stand for what users have stored.
void build_format_1_job(Bench& bench, const std::string& output) {
  bench.write_events("in.csv", {at(1, "f", 100), at(24, "f", 200)});
  const auto live = bench.lefts();
  const auto events = live.union_with(bench.job.read(files<Event>("in.csv"), by_time().out_of_order(1min)));
  const auto totals = sum_per_window(events, sliding(20s, 10s), {10s});
  totals.map(text_of).write(files(output).text());
  totals.late().write(discard());
  const auto keyed = live.key_by(&Event::key);
  bench.show(keyed.window(sessions(15s)).allowed_lateness(3s).aggregate(sum(&Event::value)));
  bench.show(keyed.connect(bench.rights().key_by(&Event::key)).interval_join(between(-4s, 6s), pair_text));
  add_visits(bench, live);
}

TEST_CASE("a savepoint of format 1 opens, with its positions, watermarks, windows, timers and keyed state") {
  Bench bench;
  for (const auto& entry :
       std::filesystem::directory_iterator(FLOW_SOURCE_DIR "/tests/libflow/checkpoint/fixtures/format-1")) {
    std::ifstream file(entry.path(), std::ios::binary);
    bench.disk.write("saved" / entry.path().filename(), std::string(std::istreambuf_iterator(file), {}));
  }
  // What it had read, at parallelism 2, when it was stopped.
  bench.left.push(0, at(1, "a", 1));
  bench.left.push(1, at(2, "b", 2));
  bench.left.push(0, at(14, "a", 4));
  bench.left.push(1, at(15, "b", 8));
  bench.right.push(at(16, "a", 16));

  build_format_1_job(bench, "later");
  bench.options.from_savepoint = "saved";
  bench.start(GENERATE(1U, 2U, 3U));
  bench.left.push(0, at(3, "a", 32));
  bench.run->settle();
  bench.left.push(1, at(17, "a", 64));
  bench.run->settle();
  bench.right.push(at(18, "b", 128));
  bench.run->settle();
  CHECK(bench.results() == Lines{"a [1,32) 101", "a at 1970-01-01 00:00:08: 3 64", "a at 1970-01-01 00:00:19: 3 64",
                                 "a at 1970-01-01 00:00:22: 3 64", "a at 2030-01-01 00:00:02.500: 0 64", "a=32: 1 4",
                                 "a=64 with a=16", "a=64: 2 32", "b [2,30) 10", "b at 1970-01-01 00:00:20: 1 8",
                                 "b at 2030-01-01 00:00:02.500: 0 8", "b=8 with b=128", "late a=32"});
  CHECK(bench.committed_lines("later") == Lines{"a [-10,10) 33 late revision 1", "a [0,20) 101", "a [10,30) 68",
                                                "b [0,20) 10", "b [10,30) 8", "f [0,20) 100", "f [10,30) 200",
                                                "f [20,40) 200"});
}

}  // namespace
}  // namespace flow::test
