#include <random>

#include "libflow/metrics/key_text.hpp"
#include "libflow/time/disorder_histogram.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/watched_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

DisorderHistogram histogram_of(const VertexDetails& source) {
  DisorderHistogram histogram;
  for (const DisorderBucket& bucket : source.subtasks.front().metrics.input.value().disorder)
    histogram.add(bucket.up_to, bucket.records);
  return histogram;
}

TEST_CASE_METHOD(WatchedJob, "each split shows its records, its times, its silence and whether it is idle") {
  sum_up(usual_time().idle_after(5s));
  push(1, ten_o_clock - 7s);
  push(1, ten_o_clock - 9s);
  each_second(20, [this](Timestamp now) { push(0, now); });

  const InputMetrics input = vertex("orders").subtasks.front().metrics.input.value();
  CHECK(input.endless);
  CHECK(input.delay == 2s);
  REQUIRE(input.splits.size() == 2);
  const SplitMetrics& quiet = *std::ranges::find(input.splits, "split 1", &SplitMetrics::name);
  CHECK(quiet.records == 2);
  CHECK(quiet.highest_time == ten_o_clock - 7s);
  CHECK(quiet.latest_time == ten_o_clock - 9s);
  CHECK(quiet.watermark == ten_o_clock - 9001ms);
  CHECK(quiet.disorder_p99 == 2s);
  CHECK(quiet.silent_for >= 19s);
  CHECK(quiet.idle);
  const SplitMetrics& busy = *std::ranges::find(input.splits, "split 0", &SplitMetrics::name);
  CHECK(busy.records == 20);
  CHECK(!busy.idle);
  CHECK(vertex("totals").watermark == busy.watermark);
}

TEST_CASE_METHOD(WatchedJob,
                 "a running job shows its rates, its lag, its open windows, its state and its checkpoints") {
  sum_up();
  each_second(32, [this](Timestamp now) {
    for (const char* key : {"a", "b", "c"}) push(0, now, key);
    push(1, now, "a");
  });
  const JobDetails details = run().details();
  CHECK(vertex("orders").subtasks.front().rates.out == 4);
  CHECK(details.history.back().read == 4);
  CHECK(details.history.back().lag == 3001ms);
  const TaskMetrics totals = vertex("totals").subtasks.front().metrics;
  CHECK(totals.open_windows == 3);
  CHECK(totals.state_bytes > 0);
  CHECK(details.checkpoints.completed == 6);
  CHECK(details.checkpoints.latest_completed.value().bytes > totals.state_bytes);
}

TEST_CASE_METHOD(WatchedJob, "sessions count as open windows until they merge or end") {
  job.read(source, by_time().source_watermarks())
      .key_by(&Event::key)
      .window(sessions(10s))
      .aggregate(sum(&Event::value))
      .name("visits")
      .write(discard());
  const auto open_after = [this](const Events& events) {
    for (const Event& event : events) source.push(event);
    run().advance(1s);
    return vertex("visits").subtasks.front().metrics.open_windows;
  };
  CHECK(open_after({at(1, "a"), at(19, "a"), at(100, "b")}) == 3);
  CHECK(open_after({at(10, "a")}) == 2);
  for (const std::uint32_t partition : {0U, 1U}) source.push_watermark(partition, Timestamp::from_seconds(50));
  CHECK(open_after({}) == 1);
}

TEST_CASE_METHOD(WatchedJob, "the disorder of a long input is sampled to within an eighth, and outlasts the job") {
  constexpr int records = 300'000;
  std::mt19937 random(7);
  DisorderHistogram exact;
  Timestamp highest = Timestamp::min();
  for (int index = 0; index < records; ++index) {
    const Timestamp time = ten_o_clock - 1h + Duration(index) - Duration(random() % 1000);
    highest = std::max(highest, time);
    exact.add(highest - time);
    push(0, time);
  }
  source.close();
  sum_up();
  run().finish();

  const DisorderHistogram sampled = histogram_of(vertex("orders"));
  CHECK(sampled.records() > records * 0.85);
  CHECK(sampled.records() <= records);
  for (const double share : {0.5, 0.95, 0.99})
    CHECK(std::chrono::abs(sampled.quantile(share) - exact.quantile(share)) <= exact.quantile(share) / 8);
  CHECK(run().details().status == JobStatus::finished);
  CHECK(vertex("orders").totals.records_in == records);
}

TEST_CASE_METHOD(WatchedJob, "a time in the future puts no other record out of order") {
  sum_up();
  for (const Duration offset : {Duration(0), Duration(24h), Duration(1s), Duration(2s)}) push(0, ten_o_clock + offset);
  run().advance(1s);
  CHECK(histogram_of(vertex("orders")).records() == 4);
  CHECK(histogram_of(vertex("orders")).highest() == 0ms);
}

TEST_CASE_METHOD(WatchedJob, "users' counters and gauges belong to the subtask that sets them") {
  options.parallelism = 2;
  const Counter seen_here("seen");
  job.read(source, usual_time())
      .filter([seen_here](const Event& event) {
        seen_here.add(2);
        Gauge("last value").set(static_cast<double>(event.value));
        return true;
      })
      .write(discard());
  seen_here.add();
  for (const std::int64_t value : {5, 6, 7}) source.push(0, {"k", value, ten_o_clock});
  source.close();
  run().finish();

  Lines metrics;
  for (const SubtaskDetails& subtask : vertex("filter").subtasks) {
    for (const auto& [name, is_counter, value] : subtask.metrics.user_metrics)
      metrics.push_back(name + (is_counter ? " counts " : " shows ") + std::to_string(static_cast<int>(value)));
  }
  CHECK(metrics == Lines{"seen counts 6", "last value shows 7"});
}

TEST_CASE_METHOD(WatchedJob, "metrics that are named after records stop the job before they fill its memory") {
  job.read(source, usual_time())
      .filter([](const Event& event) {
        Counter(event.key).add();
        return true;
      })
      .write(discard());
  for (int key = 0; key < 300; ++key) push(0, ten_o_clock, std::to_string(key));
  source.close();
  CHECK_THROWS_WITH(run().finish(), mentions("\"256\" is one too many"));
  CHECK_THROWS_WITH(Counter(""), mentions("needs a name"));
}

TEST_CASE("a key of several parts reads as a list") {
  CHECK(key_text(std::tuple(std::string("tea"), std::optional<int>(), std::vector{1, 2})) == "(tea, null, (1, 2))");
}

}  // namespace
}  // namespace flow::test
