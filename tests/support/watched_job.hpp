#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>

#include "tests/support/sandbox.hpp"

namespace flow::test {

/// A live job of two partitions, with totals for each minute, whose metrics and diagnosis a test reads. Its clock
/// starts at 10:00:00.
struct WatchedJob : Sandbox {
  static constexpr Timestamp ten_o_clock = Timestamp::from_seconds(1'893'492'000);

  static EventTime<Timestamp Event::*> usual_time() { return by_time().out_of_order(std::chrono::seconds(2)); }

  void sum_up(const EventTime<Timestamp Event::*>& time = usual_time()) {
    sum_up(job.read(source, time).name("orders"));
  }
  void sum_up(const TimedStream<Event>& events) {
    auto totals = sum_per_window(events, tumbling(std::chrono::minutes(1)));
    totals.name("totals");
    seen.watch(totals);
  }

  TestRun& run() {
    if (!running) running.emplace(job, TestOptions{.options = options, .now = ten_o_clock, .files = files});
    return *running;
  }

  /// Calls `act` with the clock's time, and lets a second pass, so many times.
  void each_second(int seconds, const std::function<void(Timestamp)>& act) {
    for (int second = 0; second < seconds; ++second) {
      act(run().now());
      run().advance(std::chrono::seconds(1));
    }
  }

  void push(std::uint32_t partition, Timestamp time, std::string key = "k") const {
    source.push(partition, {std::move(key), 1, time});
  }
  void push_to_both(Timestamp time) const {
    push(0, time);
    push(1, time);
  }
  void run_well(int seconds) {
    each_second(seconds, [this](Timestamp now) { push_to_both(now); });
  }

  VertexDetails vertex(const std::string& name) {
    const JobDetails details = run().details();
    const auto found = std::ranges::find(details.graph.vertices, name, &JobVertex::name);
    return details.vertices.at(static_cast<std::size_t>(found - details.graph.vertices.begin()));
  }

  /// The causes of its findings of that severity.
  Lines causes(Severity severity = Severity::warning) {
    Lines lines;
    for (const Finding& finding : run().details().findings) {
      if (finding.severity == severity) lines.push_back(finding.cause);
    }
    return lines;
  }

  /// What it has said in its own output.
  Lines warnings() { return run().summary().warnings; }

  TestSource<Event> source{2};
  FileSystem* files = &disk;
  std::optional<TestRun> running;
};

}  // namespace flow::test
