// Seeded inputs against models that are too simple to be wrong. All times are in milliseconds.

#include <array>
#include <map>
#include <random>
#include <unordered_map>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t seeds = 100;

Timestamp start_of_period(Timestamp time, Duration period) {
  return time - (Duration(time.millis()) % period + period) % period;
}

template <class Rows>
Rows sorted(Rows rows) {
  std::ranges::sort(rows);
  return rows;
}

struct Trial : Sandbox {
  explicit Trial(std::uint64_t seed) : random(seed) {
    options.parallelism = std::array{1, 2, 5}[seed % 3];
    options.batch_size = std::array{0, 1, 2, 7}[seed % 4];
  }

  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random() % end); }
  Duration up_to(std::int64_t millis) { return Duration(1 + below(millis)); }

  /// No event is more than `disorder` behind an earlier one.
  Events make_events() {
    Events events;
    Timestamp front = Timestamp::from_millis(-below(200));
    for (std::int64_t left = below(120); left > 0; --left) {
      front = front + Duration(below(20) == 0 ? below(200) : below(5));
      events.push_back({std::to_string(below(keys)), 1 + below(1000), front - Duration(below(disorder.count() + 1))});
    }
    return events;
  }

  auto read(const Events& events, Duration delay, std::int64_t most_splits = 4) {
    const auto splits = static_cast<std::uint32_t>(1 + below(most_splits));
    return job.read(range(events).splits(splits), by_time().out_of_order(delay)).key_by(&Event::key);
  }

  std::mt19937_64 random;
  Duration disorder = Duration(below(3) * below(20));
  std::int64_t keys = 1 + below(6);
};

Events by_key_and_time(Events events) {
  std::ranges::sort(events, {}, [](const Event& event) { return std::tie(event.key, event.time); });
  return events;
}

TEST_CASE("sessions match a naive model at any parallelism and batch size") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const Events events = trial.make_events();
    const auto gap_of = [most = 1 + trial.below(30)](const Event& event) { return Duration(1 + event.value % most); };
    // At the very limit of the delay, a record may find that a session which it only touches has just fired.
    const Duration delay = trial.disorder + 1ms;
    trial.seen.watch(trial.read(events, delay).window(sessions(gap_of)).aggregate(sum(&Event::value)));
    REQUIRE(trial.finish().late == 0);

    Observer expected;
    for (const Event& event : by_key_and_time(events)) {
      std::vector<Total>& all = expected.totals;
      if (all.empty() || all.back().key != event.key || all.back().window_end < event.time) {
        all.push_back({event.time, event.time, event.key});
      }
      all.back().window_end = std::max(all.back().window_end, event.time + gap_of(event));
      all.back().value += event.value;
    }
    REQUIRE(trial.seen.rows() == expected.rows());
  }
}

TEST_CASE("cumulating windows match a naive model at any parallelism and batch size") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const Events events = trial.make_events();
    const Duration period = trial.up_to(60);
    const Duration step = trial.up_to(20);
    trial.seen.watch(trial.read(events, trial.disorder).window(cumulating(period, step)).aggregate(sum(&Event::value)));
    REQUIRE(trial.finish().late == 0);

    std::map<std::pair<Window, std::string>, std::int64_t> sums;
    for (const Event& event : events) {
      const Timestamp start = start_of_period(event.time, period);
      for (Duration length = step; length < period + step; length += step) {
        const Window window{start, start + std::min(length, period)};
        if (window.contains(event.time)) sums[{window, event.key}] += event.value;
      }
    }
    Observer expected;
    for (const auto& [place, total] : sums) {
      expected.totals.push_back({place.first.start, place.first.end, place.second, total});
    }
    REQUIRE(trial.seen.rows() == expected.rows());
  }
}

Event pair_up(const Event& left, const Event& right) {
  return {left.key, 10'000 * left.value + right.value, left.time};
}

/// `copies(left_time, right_time)` says how often a pair is due.
Events naive_join(const Events& lefts, const Events& rights, auto copies) {
  Events pairs;
  for (const Event& left : lefts) {
    for (const Event& right : rights) {
      if (left.key == right.key) pairs.insert(pairs.end(), copies(left.time, right.time), pair_up(left, right));
    }
  }
  return sorted(pairs);
}

TEST_CASE("window joins and interval joins match a naive model at any parallelism and batch size") {
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const Events lefts = trial.make_events();
    const Events rights = trial.make_events();
    const Duration slide = trial.up_to(20);
    const std::int64_t slides = 1 + trial.below(3);
    const Duration lower = trial.up_to(60) - 40ms;
    const Duration upper = lower + Duration(trial.below(40));
    Events in_windows;
    Events in_intervals;
    const auto keyed_lefts = trial.read(lefts, trial.disorder);
    const auto both = keyed_lefts.connect(trial.read(rights, trial.disorder));
    both.window(sliding(slides * slide, slide)).join(pair_up).write(collect(in_windows));
    both.interval_join(between(lower, upper), pair_up).write(collect(in_intervals));
    REQUIRE(trial.finish().late == 0);

    REQUIRE(sorted(in_windows) == naive_join(lefts, rights, [&](Timestamp left, Timestamp right) {
              const Duration apart = start_of_period(left, slide) - start_of_period(right, slide);
              return std::max<std::int64_t>(0, slides - std::abs(apart / slide));
            }));
    REQUIRE(sorted(in_intervals) == naive_join(lefts, rights, [&](Timestamp left, Timestamp right) {
              return lower <= right - left && right - left <= upper ? 1 : 0;
            }));
  }
}

struct RunningTotal {
  std::map<Timestamp, std::int64_t> pending;
  std::int64_t total = 0;
};
BOOST_DESCRIBE_STRUCT(RunningTotal, (), (pending, total))

TEST_CASE("a function that puts records in order with timers gives one answer at any parallelism and batch size") {
  const auto hold = [](const Event& event, RunningTotal& state, Context<Event>& context) {
    state.pending[event.time] += event.value;
    context.set_timer(event.time);
  };
  const auto release = [](const std::string& key, Timer timer, RunningTotal& state, Context<Event>& context) {
    state.total += state.pending.extract(timer.time).mapped();
    context.emit({key, state.total, timer.time});
  };
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const Events events = trial.make_events();
    Events totals;
    trial.read(events, trial.disorder).process(RunningTotal(), hold, release).write(collect(totals));
    trial.finish();

    Events expected;
    for (Event event : by_key_and_time(events)) {
      if (!expected.empty() && expected.back().key == event.key) {
        event.value += expected.back().value;
        if (expected.back().time == event.time) expected.pop_back();
      }
      expected.push_back(event);
    }
    REQUIRE(sorted(totals) == expected);
  }
}

TEST_CASE("windows that keep slices and windows that keep records agree on every row, revision and late record") {
  for (std::uint64_t seed = 0; seed < 3 * seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    trial.disorder = trial.up_to(100);
    const Events events = trial.make_events();
    const auto keyed = trial.read(events, Duration(trial.below(10)), 1);
    const Duration size = trial.up_to(40);
    const Duration step = trial.up_to(trial.below(3) == 0 ? 60 : 10);
    auto windows = (seed % 5 < 2 ? keyed.window(cumulating(size, step)) : keyed.window(sliding(size, step)))
                       .allowed_lateness(Duration(trial.below(3) * trial.below(30)));
    const auto chosen = trial.below(4) == 0 ? windows.final_only() : windows;
    Observer general;
    trial.seen.watch(chosen.aggregate(sum(&Event::value)));
    general.watch(chosen.evict([](auto&, const Window&) {}).aggregate(sum(&Event::value)));
    trial.finish();
    REQUIRE(trial.seen.rows() == general.rows());
    REQUIRE(sorted(trial.seen.late) == sorted(general.late));
  }
}

/// Whether each key's window has at most one row, whose sum is that of its records without the late ones.
bool each_counts_once(const Events& events, const Observer& seen, Duration size) {
  const auto place = [&](const std::string& key, Timestamp time) {
    return key + "@" + std::to_string(start_of_period(time, size).millis());
  };
  std::unordered_map<std::string, std::int64_t> owed;
  for (const Event& event : events) owed[place(event.key, event.time)] += event.value;
  for (const Event& event : seen.late) owed[place(event.key, event.time)] -= event.value;
  for (const Total& total : seen.totals) {
    if (std::exchange(owed[place(total.key, total.window_start)], 0) != total.value) return false;
  }
  return std::ranges::all_of(owed, [](const auto& entry) { return entry.second == 0; });
}

TEST_CASE("with any disorder and several splits, each record of a tumbling window is counted or late, once") {
  std::size_t late = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    trial.disorder = trial.up_to(100);
    const Events events = trial.make_events();
    const Duration size = trial.up_to(30);
    trial.seen.watch(sum_per_window(trial.read(events, 0ms), tumbling(size)));
    const Summary summary = trial.finish();
    REQUIRE(summary.late == trial.seen.late.size());
    REQUIRE(each_counts_once(events, trial.seen, size));
    late += summary.late;
  }
  CHECK(late > 0);
}

TEST_CASE("when splits go idle and return, each record of a tumbling window is counted or late, once") {
  std::size_t late = 0;
  for (std::uint64_t seed = 0; seed < seeds / 2; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    trial.disorder = trial.up_to(60);
    const Events events = trial.make_events();
    const TestSource<Event> source(3);
    trial.seen.watch(sum_per_window(trial.job.read(source, by_time().in_order().idle_after(100ms)), tumbling(20ms)));
    TestRun run = trial.start();
    for (const Event& event : events) {
      source.push(static_cast<std::uint32_t>(trial.below(2) * trial.below(3)), event);
      if (trial.below(3) == 0) run.advance(Duration(trial.below(2) * trial.below(150)));
    }
    source.close();
    late += run.finish().late;
    REQUIRE(each_counts_once(events, trial.seen, 20ms));
  }
  CHECK(late > 0);
}

TEST_CASE("with more keys than can be summed up before the shuffle, each record is counted or late, once") {
  // Either their number or their bytes fill the sender's table.
  const auto [keys, padding] = GENERATE(std::pair(270'000, 0), std::pair(5000, 4000));
  Trial trial(4);
  Events events;
  const auto add = [&, suffix = std::string(padding, '.')](std::int64_t key, std::int64_t millis) {
    events.push_back({std::to_string(key) + suffix, 1 + trial.below(1000), Timestamp::from_millis(millis)});
  };
  for (std::int64_t key = 0; key < keys; ++key) add(key, trial.below(1000));
  for (std::int64_t millis = 0; millis < 4000; ++millis) add(trial.below(keys), millis - trial.below(100));
  trial.seen.watch(sum_per_window(trial.read(events, 0ms, 1), tumbling(1s)));
  CHECK(trial.finish().late > 0);
  CHECK(each_counts_once(events, trial.seen, 1s));
}

}  // namespace
}  // namespace flow::test
