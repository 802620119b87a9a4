// Windows with very many rows, which cannot leave.

#include <algorithm>
#include <deque>
#include <ranges>
#include <set>

#include "libflow/plan/compile.hpp"
#include "libflow/runtime/channels.hpp"
#include "libflow/runtime/task.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/channel_text.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/stalling_sink.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t keys = 50'000;
/// Credit for a few batches on one channel is all that a firing may run ahead by.
constexpr std::int64_t most_rows_ahead = 2000;

struct ManyKeys : Sandbox {
  ManyKeys() {
    options = {.parallelism = 1, .batch_size = 100};
    const auto count_rows = [this](const std::string&, const Firing&, std::int64_t, Collector<std::int64_t>& out) {
      out.emit(++rows);
    };
    const auto keyed = job.read(source, by_time().source_watermarks()).key_by(&Event::key);
    const bool on_slices = GENERATE(true, false);
    (on_slices ? keyed.window(tumbling(10s)).process(count(), count_rows)
               : keyed.window(sessions(5s)).process(count(), count_rows))
        .write(sink);
  }

  TestSource<Event> source;
  StallingSink<std::int64_t> sink;
  std::int64_t rows = 0;
};

TEST_CASE_METHOD(ManyKeys, "a window that fires into a stalled sink makes few rows, and can be canceled") {
  for (std::int64_t key = 0; key < keys; ++key) source.push(at(1, std::to_string(key)));
  source.push_watermark(Timestamp::from_seconds(10));
  TestRun run = start();
  run.advance(1s);
  CHECK(rows > 0);
  CHECK(rows < most_rows_ahead);
  sink.allow(5000);
  run.advance(1s);
  CHECK(sink.taken().size() == 5000);
  CHECK(rows < 5000 + most_rows_ahead);
  CHECK(run.cancel().status == JobStatus::canceled);
  CHECK(rows < 5000 + most_rows_ahead);
}

/// Keeps what a task sends on, until the test takes it.
struct Downstream final : TaskLink {
  void send_downstream(ChannelEvent event) override { events.push_back(std::move(event)); }
  void send_upstream(Credit) override {}
  void report(TaskReport) override {}
  void acknowledge(AcknowledgeCheckpoint news, const std::string&) override { acknowledged = std::move(news.state); }
  std::function<void()> waker() override {
    return [] {};
  }

  std::deque<ChannelEvent> events;
  std::optional<TaskState> acknowledged;
};

TEST_CASE_METHOD(ManyKeys, "a barrier follows the last row of a large firing as soon as the sink takes the rows") {
  const auto program = compile(job, options, "run");
  const TaskId window{{JobId{1}, 1}, VertexId{1}, 0};
  const ChannelId in = input_channels(program->graph, window).front();
  const Environment environment = real_environment();
  Downstream downstream;
  Task task(program, {window, program->graph, {}}, environment, downstream);
  const auto work = [&] {
    while (task.step()) continue;
  };

  BatchPtr batch = make_batch<Event>({});
  for (std::int64_t key = 0; key < keys; ++key) typed<Event>(*batch).push(at(1, std::to_string(key)), ms(1), Origin());
  task.receive(Watermark{in, Timestamp::min()});
  task.receive(Records{in, std::move(batch)});
  task.receive(Watermark{in, ms(10'000)});
  task.receive(CheckpointBarrier{in, {CheckpointId{1}}});
  work();
  CHECK(rows > 0);
  CHECK(rows < most_rows_ahead);
  CHECK_FALSE(downstream.acknowledged);

  std::int64_t taken = 0;
  std::optional<std::int64_t> taken_before_barrier;
  for (; !downstream.events.empty(); downstream.events.pop_front(), work()) {
    if (auto* records = std::get_if<Records>(&downstream.events.front())) {
      taken += records->batch->size();
      task.receive(Credit{records->channel, std::move(records->batch)});
    } else if (std::holds_alternative<CheckpointBarrier>(downstream.events.front())) {
      taken_before_barrier = taken;
    }
    REQUIRE(rows - taken < most_rows_ahead);
  }
  CHECK(taken_before_barrier == keys);
  CHECK(downstream.acknowledged);
}

TEST_CASE_METHOD(Sandbox, "a restore that fires windows opens all its channels once it needs credit") {
  // All rows take one channel. Its receiver gives no credit before the subtasks beyond it have all their inputs open.
  const auto totals = sum_per_window(read_events(job, {})).parallelism(1);
  totals.key_by(&Total::value).reduce([](const Total& total, const Total&) { return total; }).write(discard());
  const auto program = compile(job, {.parallelism = 2, .batch_size = 100}, "run");
  const TaskId window{{JobId{1}, 1}, VertexId{1}, 0};
  const std::vector<ChannelId> inputs = input_channels(program->graph, window);

  Downstream first;
  Task saving(program, {window, program->graph, {}}, real_environment(), first);
  BatchPtr batch = make_batch<Event>({});
  for (std::int64_t key = 0; key < 5000; ++key) typed<Event>(*batch).push(at(1, std::to_string(key)), ms(1), Origin());
  for (const ChannelId& in : inputs) saving.receive(Watermark{in, Timestamp::min()});
  saving.receive(Records{inputs.front(), std::move(batch)});
  for (const ChannelId& in : inputs) saving.receive(CheckpointBarrier{in, {CheckpointId{1}}});
  while (saving.step()) continue;

  // Another subtask had come further, so the windows fire while the states are put together.
  TaskState ahead = first.acknowledged.value();
  ahead.keyed = nullptr;
  ahead.watermark = ms(10'000);
  SubmitTask deployment{window, program->graph, {}};
  deployment.restore = {.checkpoint = CheckpointId{1}, .states = {*first.acknowledged, ahead}};
  Downstream second;
  Task restoring(program, deployment, real_environment(), second);
  while (restoring.step()) continue;

  REQUIRE(restoring.backpressured());
  std::set<ChannelId> opened;
  for (const ChannelEvent& event : second.events) opened.insert(channel_of(event));
  CHECK(opened.size() == output_channels(program->graph, window).size());
}

TEST_CASE_METHOD(Sandbox, "a join makes one key's pairs under credit, and all before the watermark that follows them") {
  constexpr std::int64_t side = 300;
  options = {.parallelism = 1, .batch_size = 100};
  const TestSource<Event> left;
  const TestSource<Event> right;
  const auto keyed = [&](const auto& source) {
    return job.read(source, by_time().source_watermarks()).key_by(&Event::key);
  };
  const auto lefts = keyed(left);
  const auto both = lefts.connect(keyed(right));
  std::int64_t made = 0;
  const auto pair_up = [&made](const Event& one, const Event& other) {
    ++made;
    return at(0, "k", one.value * side + other.value);
  };
  const bool revised = GENERATE(false, true);
  const TimedStream<Event> pairs =
      revised ? both.window(tumbling(10s)).allowed_lateness(1s).join(pair_up) : both.window(sessions(5s)).join(pair_up);
  const StallingSink<Event> sink;
  pairs.write(sink);
  seen.watch(sum_per_window(pairs));

  for (std::int64_t value = 0; value < side; ++value) {
    left.push(at(1, "k", value));
    right.push(at(1, "k", value));
  }
  const bool by_watermark = GENERATE(false, true);
  for (const auto& source : {left, right}) by_watermark ? source.push_watermark(ms(60'000)) : source.close();
  TestRun run = start();
  run.advance(1s);
  CHECK(made > 0);
  CHECK(made < most_rows_ahead);

  sink.allow_all();
  left.close();
  right.close();
  run.finish();
  CHECK(made == side * side);
  CHECK(seen.rows() == Lines{"k [0,10) " + std::to_string(made * (made - 1) / 2)});
}

TEST_CASE_METHOD(Sandbox, "an interval join makes one record's pairs under credit, in order of their partners' times") {
  constexpr std::int64_t partners = 20'000;
  options = {.parallelism = 1, .batch_size = 100};
  const TestSource<Event> left;
  const TestSource<Event> right;
  const auto keyed = [&](const auto& source) {
    return job.read(source, by_time().source_watermarks()).key_by(&Event::key);
  };
  const auto lefts = keyed(left);
  std::int64_t made = 0;
  const StallingSink<std::int64_t> sink;
  const auto pair_up = [&made](const Event& one, const Event& other) {
    ++made;
    return one.value + other.value;
  };
  lefts.connect(keyed(right)).interval_join(between(-1s, 1s), pair_up).write(sink);

  const auto& [many, one] = GENERATE(false, true) ? std::pair(left, right) : std::pair(right, left);
  for (std::int64_t value = 0; value < partners; ++value) many.push(at(1, "k", value));
  TestRun run = start();
  run.advance(1s);
  one.push(at(1, "k", 7));
  one.push_watermark(ms(60'000));
  many.push_watermark(ms(60'000));
  run.advance(1s);
  CHECK(made > 0);
  CHECK(made < most_rows_ahead);

  sink.allow_all();
  left.close();
  right.close();
  run.finish();
  CHECK(std::ranges::equal(sink.taken(), std::views::iota(std::int64_t{7}, 7 + partners)));
}

}  // namespace
}  // namespace flow::test
