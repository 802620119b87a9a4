#include <array>
#include <map>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

Window span(std::int64_t start, std::int64_t end) {
  return {Timestamp::from_millis(start), Timestamp::from_millis(end)};
}

/// A windowed job and its input, with all times in milliseconds.
struct Scenario {
  explicit Scenario(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    const auto below = [&](std::int64_t end) { return static_cast<std::int64_t>(random() % end); };
    size = 1 + below(40);
    slide = below(3) == 0 ? size : 1 + below(below(3) == 0 ? 60 : 10);
    offset = below(100) - 50;
    delay = below(2) * below(30);
    lateness = {Duration(below(3) * below(30)), below(4) == 0};
    const std::int64_t disorder = 1 + below(100);
    const std::int64_t keys = 1 + below(6);
    std::int64_t front = below(200) - 200;
    for (std::int64_t left = below(120); left > 0; --left) {
      front += below(20) == 0 ? below(200) : below(5);
      events.push_back(
          {std::to_string(below(keys)), below(1000), Timestamp::from_millis(front - below(2) * below(disorder))});
    }
  }

  SlidingGrid grid() const { return sliding(Duration(size), Duration(slide)).offset(Duration(offset)); }

  /// By trying every start.
  std::vector<Window> windows_of(std::int64_t time) const {
    std::vector<Window> windows;
    for (std::int64_t start = time - size + 1; start <= time; ++start) {
      if ((start - offset) % slide == 0) windows.push_back(span(start, start + size));
    }
    return windows;
  }

  std::int64_t size;
  std::int64_t slide;
  std::int64_t offset;
  std::int64_t delay;
  Lateness lateness;
  Events events;
};

/// Flink's rules, taken literally: one sum for each key and window, and a watermark after every record.
class NaiveWindows {
 public:
  explicit NaiveWindows(const Scenario& scenario) : scenario_(scenario) {
    for (const Event& event : scenario.events) {
      add(event);
      advance(event.time - Duration(scenario.delay + 1));
    }
    advance(Timestamp::max());
  }

  Observer seen;

 private:
  using Place = std::pair<Window, std::string>;

  struct State {
    std::int64_t sum = 0;
    std::uint32_t firings = 0;
  };

  void add(const Event& event) {
    const Duration allowed = scenario_.lateness.allowed;
    bool taken = false;
    for (const Window& window : scenario_.windows_of(event.time.millis())) {
      if (window.last() + allowed <= watermark_) continue;
      taken = true;
      const Place place(window, event.key);
      states_[place].sum += event.value;
      if (due(window) <= watermark_) fire(place, Timing::late);
    }
    if (!taken && event.time + allowed <= watermark_) seen.late.push_back(event);
  }

  void advance(Timestamp watermark) {
    watermark_ = std::max(watermark_, watermark);
    for (const auto& [place, state] : states_) {
      if (state.firings == 0 && due(place.first) <= watermark_) fire(place, Timing::on_time);
    }
  }

  Timestamp due(const Window& window) const {
    return scenario_.lateness.final_only ? window.last() + scenario_.lateness.allowed : window.last();
  }

  void fire(const Place& place, Timing timing) {
    State& state = states_[place];
    seen.totals.push_back({place.first.start, place.first.end, place.second, state.sum, state.firings++, timing});
  }

  const Scenario& scenario_;
  Timestamp watermark_ = Timestamp::min();
  std::map<Place, State> states_;
};

void check_against_model(const Scenario& scenario, Observer seen) {
  Observer expected = NaiveWindows(scenario).seen;
  std::ranges::sort(seen.late);
  std::ranges::sort(expected.late);
  REQUIRE(seen.rows() == expected.rows());
  REQUIRE(seen.late == expected.late);
}

void build(Job& job, const Scenario& scenario, Observer& seen) {
  seen.watch(
      sum_per_window(read_events(job, scenario.events, Duration(scenario.delay)), scenario.grid(), scenario.lateness));
}

TEST_CASE("windows of any size, slide, offset and lateness match a naive model at any parallelism and batch size") {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const Scenario scenario(seed);
    Sandbox sandbox;
    sandbox.options.parallelism = std::array{1, 2, 5}[seed % 3];
    sandbox.options.batch_size = std::array{0, 1, 2, 7}[seed % 4];
    CAPTURE(seed, scenario.size, scenario.slide, scenario.offset, scenario.delay, scenario.lateness.allowed.count());
    build(sandbox.job, scenario, sandbox.seen);
    const Summary summary = sandbox.finish();
    REQUIRE(summary.late == sandbox.seen.late.size());
    check_against_model(scenario, sandbox.seen);
  }
}

TEST_CASE("an input of one split gives the same answer on every run with real threads") {
  for (std::uint64_t seed = 1000; seed < 1100; ++seed) {
    const Scenario scenario(seed / 4);
    CAPTURE(seed);
    Job job;
    Observer seen;
    build(job, scenario, seen);
    run(job, {.parallelism = 4, .batch_size = static_cast<std::uint32_t>(seed % 4)},
        {.on_warning = [](const std::string&) {}});
    check_against_model(scenario, seen);
  }
}

TEST_CASE("a grid places a time in its first and last windows, and in a slice that no window's bound cuts") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Scenario scenario(seed);
    for (std::int64_t time = -40; time < 40; ++time) {
      CAPTURE(seed, time);
      const WindowGrid::Placement place = scenario.grid().place(Timestamp::from_millis(time));
      const std::vector<Window> windows = scenario.windows_of(time);
      REQUIRE(place.in_gap == windows.empty());
      if (place.in_gap) continue;
      REQUIRE(place.first == windows.front());
      REQUIRE(place.last == windows.back());
      REQUIRE(place.slice.contains(Timestamp::from_millis(time)));
      REQUIRE(scenario.windows_of(place.slice.start.millis()) == windows);
      REQUIRE(scenario.windows_of(place.slice.last().millis()) == windows);
    }
  }
}

TEST_CASE("a grid refuses lengths and times that give its windows no bounds") {
  CHECK_THROWS_WITH(tumbling(0s), mentions("size must be at least 1ms"));
  CHECK_THROWS_WITH(sliding(1s, -1s), mentions("slide must be at least 1ms"));
  CHECK_THROWS_WITH(tumbling(Duration::max()), mentions("cannot be as long"));
  CHECK_THROWS_WITH(tumbling(1s).place(Timestamp::max()), mentions("too far from 1970"));
  CHECK_THROWS_WITH(tumbling(1s).place(Timestamp::min()), mentions("too far from 1970"));
}

TEST_CASE_METHOD(Sandbox, "within the allowed lateness, each record fires its window again as a new revision") {
  const Events events{at(1), at(12), at(2), at(3, "new"), at(4), at(15), at(5)};
  seen.watch(sum_per_window(read_events(job, events), tumbling(10s), {.allowed = 5s}));
  finish();
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [0,10) 2 late revision 1", "k [0,10) 3 late revision 2",
                             "new [0,10) 1 late", "k [10,20) 2"});
  CHECK(seen.late == Events{at(5)});
}

TEST_CASE_METHOD(Sandbox, "a final-only window fires once, when its lateness has passed") {
  const TestSource<Event> source;
  seen.watch(
      sum_per_window(job.read(source, by_time().in_order()), tumbling(10s), {.allowed = 5s, .final_only = true}));
  TestRun run = start();
  for (const Event& event : at_each({1, 14, 2})) source.push(event);
  run.settle();
  CHECK(seen.totals.empty());
  for (const Event& event : at_each({15, 3})) source.push(event);
  run.settle();
  CHECK(seen.rows() == Lines{"k [0,10) 2"});
  CHECK(seen.late == Events{at(3)});
}

TEST_CASE_METHOD(Sandbox, "a window's results are on time for a window after it") {
  options.parallelism = GENERATE(1U, 3U);
  const Lateness lateness = GENERATE(Lateness{}, Lateness{.allowed = 15s, .final_only = true});
  Events events;
  for (std::int64_t second = 0; second < 120; ++second) events.push_back(at(second, std::to_string(second % 7)));
  const auto totals = sum_per_window(read_events(job, events), tumbling(10s), lateness);
  seen.watch(
      sum_per_window(totals.map([](const Total& total) { return Event{"all", total.value, {}}; }), tumbling(1min)));
  CHECK(finish().late == 0);
  CHECK(seen.rows() == Lines{"all [0,60) 60", "all [60,120) 60"});
}

TEST_CASE_METHOD(Sandbox, "a window with many keys fires only as fast as its sink takes the rows") {
  options.batch_size = 16;
  Events events;
  for (int key = 0; key < 5000; ++key) events.push_back(at(1, std::to_string(key)));
  events.push_back(at(100));
  const StallingSink<Total> sink;
  std::size_t fired = 0;
  read_events(job, events)
      .key_by(&Event::key)
      .window(sliding(10s, GENERATE(10s, 5s)))
      .process(count(),
               [&](const std::string&, const Firing&, std::int64_t, Collector<Total>& out) {
                 ++fired;
                 out.emit({});
               })
      .write(sink);
  TestRun run = start();
  run.advance(1s);
  CHECK(fired > 0);
  CHECK(fired < 200);
  sink.allow_all();
  run.finish();
  CHECK(fired > 5000);
  CHECK(sink.taken().size() == fired);
}

TEST_CASE_METHOD(Sandbox, "a join on frequent keys makes its pairs only as fast as its sink takes them, each once") {
  constexpr std::int64_t records = 600;
  constexpr std::int64_t keys = 2;
  const std::int64_t windows = GENERATE(1, 2);
  options.parallelism = 1;
  Events events;
  for (std::int64_t index = 0; index < records; ++index) events.push_back(at(1, std::to_string(index % keys), index));
  const auto keyed = read_events(job, events).key_by(&Event::key);
  const StallingSink<std::int64_t> sink;
  std::int64_t joined = 0;
  keyed.connect(keyed)
      .window(sliding(windows * 10s, 10s))
      .join([&](const Event& left, const Event& right) {
        ++joined;
        return left.value * records + right.value;
      })
      .write(sink);
  TestRun run = start();
  run.advance(1s);
  CHECK(joined > 0);
  CHECK(joined < 50'000);
  sink.allow_all();
  run.finish();

  std::vector<std::int64_t> made(records * records);
  std::vector<std::int64_t> expected;
  for (const std::int64_t pair : sink.taken()) ++made.at(pair);
  expected.reserve(records * records);
  for (std::int64_t pair = 0; pair < records * records; ++pair) {
    expected.push_back(pair / records % keys == pair % keys ? windows : 0);
  }
  CHECK(std::ranges::equal(made, expected));
}

struct Work {
  std::int64_t adds = 0;
  std::int64_t merges = 0;
  std::int64_t alive = 0;
  std::int64_t most_alive = 0;
};

/// A count that keeps track of the work done on all its instances.
struct MeteredCount {
  MeteredCount() { work.most_alive = std::max(work.most_alive, ++work.alive); }
  MeteredCount(const MeteredCount& other) : MeteredCount() { count = other.count; }
  MeteredCount& operator=(const MeteredCount&) = default;
  ~MeteredCount() { --work.alive; }

  void add(const Event&) {
    ++work.adds;
    ++count;
  }

  void merge(const MeteredCount& other) {
    ++work.merges;
    count += other.count;
  }

  std::int64_t result() const { return count; }

  std::int64_t count = 0;
  static inline Work work;
};
BOOST_DESCRIBE_STRUCT(MeteredCount, (), (count))

TEST_CASE_METHOD(Sandbox, "a day that slides by a second costs one update a record, and state only for its slices") {
  constexpr std::int64_t slices = 100;
  constexpr std::int64_t records = 10 * slices;
  constexpr std::int64_t windows_of_a_record = 86'400;
  Work& work = MeteredCount::work = {};
  Events events;
  for (std::int64_t index = 0; index < records; ++index) events.push_back(at(index / 10));
  std::int64_t rows = 0;
  std::int64_t counted = 0;
  read_events(job, events)
      .key_by(&Event::key)
      .window(sliding(24h, 1s))
      .aggregate(accumulate<MeteredCount>())
      .write(callback([&](const Total& total) {
        ++rows;
        counted += total.value;
      }));
  finish();
  CHECK(rows == windows_of_a_record + slices - 1);
  CHECK(counted == records * windows_of_a_record);
  CHECK(work.adds == records);
  CHECK(work.merges <= 2 * rows);
  CHECK(work.most_alive <= 4 * slices);
  CHECK(work.alive == 0);
}

TEST_CASE_METHOD(Sandbox, "the steps of a cumulating period share one accumulator") {
  constexpr std::int64_t steps = 1000;
  const Work& work = MeteredCount::work = {};
  const TestSource<Event> source;
  job.read(source, by_time().in_order())
      .key_by(&Event::key)
      .window(cumulating(Duration(1s * steps), 1s))
      .aggregate(accumulate<MeteredCount>())
      .write(discard());
  TestRun run = start();
  for (std::int64_t second = 0; second < steps; ++second) source.push(at(second));
  run.settle();
  CHECK(work.adds == steps);
  CHECK(work.merges <= 2 * steps);
  CHECK(work.alive <= 3);
}

TEST_CASE_METHOD(Sandbox, "a window's state is freed once its lateness has passed") {
  const Work& work = MeteredCount::work = {};
  const TestSource<Event> source;
  job.read(source, by_time().in_order())
      .key_by(&Event::key)
      .window(sliding(10s, GENERATE(10s, 2s)))
      .allowed_lateness(GENERATE(0s, 30s))
      .aggregate(accumulate<MeteredCount>())
      .write(discard());
  TestRun run = start();
  for (std::int64_t second = 0; second < 2000; ++second) source.push(at(second, std::to_string(second)));
  source.push(at(10'000));
  run.settle();
  CHECK(work.most_alive < 100);
  CHECK(work.alive == 1);
}

TEST_CASE_METHOD(Sandbox, "a late record that revises many long windows does not sum each of them afresh") {
  constexpr std::int64_t slices = 1000;
  constexpr std::int64_t revised = 100;
  const Work& work = MeteredCount::work = {};
  const TestSource<Event> source;
  job.read(source, by_time().in_order())
      .key_by(&Event::key)
      .window(sliding(std::chrono::seconds(slices), 1s))
      .allowed_lateness(1h)
      .aggregate(accumulate<MeteredCount>())
      .write(callback([&](const Total& total) { seen.totals.push_back(total); }));
  TestRun run = start();
  for (std::int64_t second = 0; second <= 2 * slices; ++second) source.push(at(second));
  run.settle();
  seen.totals.clear();
  const auto merges_before = work.merges;
  source.push(at(2 * slices - revised));
  run.settle();
  CHECK(std::ranges::count(seen.totals, slices + 1, &Total::value) == revised);
  CHECK(work.merges - merges_before <= 2 * (slices + revised));
}

/// A record that counts how often any is copied.
struct MeteredRecord {
  MeteredRecord() = default;
  explicit MeteredRecord(std::int64_t at_second) : second(at_second) {}
  MeteredRecord(const MeteredRecord& other) : second(other.second) { ++copies; }
  MeteredRecord& operator=(const MeteredRecord&) = default;

  std::int64_t second = 0;
  static inline std::int64_t copies = 0;
};
BOOST_DESCRIBE_STRUCT(MeteredRecord, (), (second))

TEST_CASE_METHOD(Sandbox, "a session that grows backwards by merging does not copy its records at each merge") {
  constexpr std::int64_t records = 4000;
  MeteredRecord::copies = 0;
  // Newest first with neighbors swapped: each second record bridges a session of one to that of all the others.
  const auto keyed =
      job.read(generate(records, [](std::int64_t index) { return MeteredRecord(records - (index ^ 1)); }),
               event_time([](const MeteredRecord& record) { return Timestamp::from_seconds(record.second); }))
          .key_by(NoKey());
  std::vector<std::int64_t> sizes;
  const auto note = callback([&](const auto& result) { sizes.push_back(result.value); });
  SECTION("for a function of the whole window") {
    keyed.window(sessions(1s)).apply([](auto, auto, const auto& all) { return std::ssize(all); }).write(note);
  }
  SECTION("for an evictor") { keyed.window(sessions(1s)).evict(keep_last(records)).aggregate(count()).write(note); }
  SECTION("for a co-group") {
    keyed.connect(job.read(range(std::vector<Event>()), by_time()).key_by(NoKey()))
        .window(sessions(1s))
        .co_group([](auto, auto, auto lefts, auto) { return std::ssize(lefts); })
        .write(collect(sizes));
  }
  finish();
  CHECK(sizes == std::vector{records});
  CHECK(MeteredRecord::copies < 30 * records);
}

TEST_CASE_METHOD(Sandbox, "operators whose names give one file name keep their late records apart") {
  const TestSource<Event> source;
  const auto events = job.read(source, by_time().source_watermarks()).key_by(&Event::key);
  for (const char* name : {"订单", "支付"}) events.window(tumbling(10s)).aggregate(count()).name(name).write(discard());
  source.push_watermark(Timestamp::from_seconds(60));
  source.push(at(1));
  source.close();
  CHECK(finish().late == 2);
  CHECK(committed_lines(".flow") == Lines(2, R"({"key":"k","value":1,"time":"1970-01-01 00:00:01"})"));
}

}  // namespace
}  // namespace flow::test
