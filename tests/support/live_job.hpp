#pragma once

#include <optional>
#include <string>

#include "tests/support/sandbox.hpp"

namespace flow::test {

/// A job whose records, watermarks and wall clock a test moves by hand. It starts with the first such move.
struct LiveJob : Sandbox {
  auto keyed() const { return events.key_by(&Event::key); }

  /// Sums the windows' values, for `fired()` and `late`.
  void sum_up(const auto& windows) {
    const auto results = windows.aggregate(sum(&Event::value));
    results.map(&text_of).write(output);
    if constexpr (requires { results.late(); }) results.late().write(late);
  }

  TestRun& run() {
    if (!running) running.emplace(job, TestOptions{.options = options, .now = start_time, .files = &disk});
    return *running;
  }

  void feed(const Events& more) { feed(source, more); }

  template <class T>
  void feed(const TestSource<T>& input, const std::vector<T>& more) {
    for (const T& record : more) input.push(record);
    run().settle();
  }

  void watermark(std::int64_t seconds) {
    source.push_watermark(Timestamp::from_seconds(seconds));
    run().settle();
  }

  void wait(Duration span) { run().advance(span); }

  Summary end_input() {
    source.close();
    return run().finish();
  }

  /// What has reached `output` since the last call.
  Lines fired() const { return output.take(); }

  /// The same, for rows whose order is not promised.
  Lines fired_in_any_order() const {
    Lines lines = fired();
    std::ranges::sort(lines);
    return lines;
  }

  Timestamp start_time = TestOptions().now;
  TestSource<Event> source;
  TimedStream<Event> events = job.read(source, by_time().source_watermarks());
  TestSink<std::string> output;
  TestSink<Event> late;
  std::optional<TestRun> running;
};

/// Its wall clock starts at 0, so that processing times read like the event times of other tests.
struct JobAtTheEpoch : LiveJob {
  JobAtTheEpoch() { start_time = Timestamp(); }
};

}  // namespace flow::test
