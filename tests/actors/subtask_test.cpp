#include "actors/task_manager/subtask.hpp"

#include "libflow/plan/compile.hpp"
#include "libflow/runtime/channels.hpp"
#include "libflow/runtime/output_channel.hpp"
#include "tests/actors/stage.hpp"
#include "tests/support/channel_text.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

using Strategy = decltype(by_time());

constexpr Attempt attempt{JobId{7}, 1};
constexpr CheckpointId first_checkpoint{1};
constexpr std::int64_t poison = 666;
constexpr std::int64_t credit = OutputChannel::max_batches_in_flight;

/// Another source's splits, handed out in a given order.
class OrderedSource final : public Source<Event> {
 public:
  OrderedSource(TestSource<Event> source, SplitOrder order) : source_(std::move(source)), order_(order) {}

  SourceTraits traits() const override { return {.finite = false, .order = order_}; }
  std::vector<Bytes> list_splits(const OperatorContext& context) const override { return source_.list_splits(context); }

  std::unique_ptr<SplitReader<Event>> open(const Bytes& split, const OperatorContext& context) const override {
    return source_.open(split, context);
  }

 private:
  TestSource<Event> source_;
  SplitOrder order_;
};

/// What the job's operators refer to, which must outlive their actors.
struct Connectors {
  TestSource<Event> input{2};
  Events committed;
};

/// One real subtask of the job read (2 subtasks) -> middle -> next -> sink, with probes for all that it talks to.
/// A window behind "next" makes watermarks matter.
struct Pipeline : Connectors, Stage {
  explicit Pipeline(const std::string& name, SplitOrder order = SplitOrder::side_by_side,
                    const Strategy& time = by_time().in_order()) {
    const auto program = build(order, time);
    const JobGraph& graph = program->graph;
    const auto vertex = std::ranges::find(graph.vertices, name, &JobVertex::name) - graph.vertices.begin();
    task = {attempt, static_cast<VertexId>(vertex), 0};
    in = input_channels(graph, task);
    out = output_channels(graph, task);
    for (const ChannelId& channel : in) senders.push_back(&probe_at({"worker", sender_of(graph, channel)}));
    for (const ChannelId& channel : out) host().network->publish({"worker", receiver_of(graph, channel)}, next.as());
    subtask = adopt(spawn_subtask(
        system(), host(),
        {{task, graph, {"worker", "worker"}}, program, worker.as<WorkerActor>(), manager.as<TaskManagerActor>()}));
    worker.send(subtask, StartTask{task});
    worker.forget_mail();
  }

  std::shared_ptr<const Program> build(SplitOrder order, const Strategy& time) {
    const auto check = [](const Event& event) { return event.value != poison ? true : throw Error("poisoned"); };
    Job job;
    const auto events = job.read(OrderedSource(input, order), time).name("read").parallelism(2);
    const auto passed = events.filter(check).name("middle").parallelism(1).filter(check).name("next");
    passed.write(collect(committed)).name("sink");
    sum_per_window(passed).write(discard());
    return compile(job, {.parallelism = 1}, "program");
  }

  /// Sends an event on one of the input channels.
  template <class Message, class... Fields>
  void feed(std::size_t channel, const Fields&... fields) {
    senders.at(channel)->send(subtask, Message{in.at(channel), fields...});
  }

  void open_channels() {
    for (std::size_t channel = 0; channel < in.size(); ++channel) feed<Watermark>(channel, Timestamp::min());
    next.forget_mail();
  }

  Lines sent() { return text_of(next.take_any<ChannelEvent>()); }
  std::size_t credits(std::size_t channel) { return senders.at(channel)->take<Credit>().size(); }
  void give_credit() { next.send(subtask, Credit{out.front(), batch_of({})}); }

  Probe& manager = probe();
  Probe& worker = probe();
  Probe& next = probe();
  std::vector<Probe*> senders;
  TaskId task;
  std::vector<ChannelId> in;
  std::vector<ChannelId> out;
  caf::strong_actor_ptr subtask;
};

struct Unopened : Pipeline {
  Unopened() : Pipeline("middle") {}
};

struct Middle : Unopened {
  Middle() { open_channels(); }

  /// By default, the subtask is left with one batch that it has no credit for.
  void use_up_credit(const std::string& key = "k", std::int64_t batches = credit + 1) {
    for (std::int64_t value = 1; value <= batches; ++value) feed<Records>(0, batch_of({value}, {}, key));
  }
};

struct Reader : Pipeline {
  explicit Reader(SplitOrder order = SplitOrder::side_by_side, const Strategy& time = by_time().in_order())
      : Pipeline("read", order, time), splits(manager.take_one<SplitsDiscovered>().splits) {}

  void assign(std::size_t index, std::optional<Timestamp> pending_floor) {
    REQUIRE(manager.take_one<RequestNextInputSplit>().task == task);
    manager.send(subtask, NextInputSplit{task, splits.at(index), pending_floor});
  }

  std::vector<InputSplit> splits;
};

struct ReaderInTurn : Reader {
  ReaderInTurn() : Reader(SplitOrder::in_turn) {}
};

/// Its one split has a record each 10 ms, and has been read up to the first.
struct PausedReader : Reader {
  PausedReader() : Reader(SplitOrder::side_by_side, by_time().in_order().align(10ms)) {
    for (std::int64_t time = 10; time <= 90; time += 10) input.push({"k", time, ms(time)});
    assign(0, std::nullopt);
    REQUIRE(sent().back() == "records 10 @9");
  }

  Timestamp last_report() { return manager.take<ReportWatermark>().back().watermark; }
};

struct Writer : Pipeline {
  Writer() : Pipeline("sink") { open_channels(); }
};

TEST_CASE_METHOD(Middle, "records are processed and sent on at once, and their batch goes back as credit") {
  const BatchPtr batch = batch_of({1, 2});
  feed<Records>(1, batch);
  CHECK(sent() == Lines{"records 1 2"});
  const auto returned = senders[1]->take_one<Credit>();
  CHECK(returned.channel == in[1]);
  CHECK(returned.spent == batch);
  CHECK(credits(0) == 0);
}

TEST_CASE_METHOD(Unopened, "a subtask takes no records until all its channels have opened") {
  feed<Watermark>(0, Timestamp::min());
  feed<Records>(0, batch_of({1}, {{1, ms(5)}}));
  CHECK(sent().empty());
  feed<EndOfInput>(1);
  CHECK(sent() == Lines{"watermark min", "records 1 @5"});
}

TEST_CASE_METHOD(Middle, "the watermark that goes on is the lowest of the channels', in its place among the records") {
  feed<Watermark>(0, ms(10));
  CHECK(sent().empty());
  feed<Records>(1, batch_of({1, 2, 3}, {{1, ms(5)}, {2, ms(20)}, {3, ms(30)}}));
  CHECK(sent() == Lines{"records 1 @5 2 @10 3"});
  feed<Watermark>(0, ms(40));
  CHECK(sent() == Lines{"watermark 30"});
}

TEST_CASE_METHOD(Middle, "an idle channel holds no time back until it is active again") {
  feed<Watermark>(0, ms(10));
  feed<Idle>(1);
  CHECK(sent() == Lines{"watermark 10"});
  feed<Active>(1);
  feed<Watermark>(1, ms(15));
  feed<Watermark>(0, ms(20));
  CHECK(sent() == Lines{"watermark 15"});
}

TEST_CASE_METHOD(Middle, "a subtask is idle while all its channels are, and active before its next record") {
  feed<Watermark>(0, ms(10));
  feed<Idle>(0);
  feed<Idle>(1);
  CHECK(sent() == Lines{"watermark 10", "idle"});
  feed<Active>(1);
  feed<Records>(1, batch_of({11}));
  CHECK(sent() == Lines{"active", "records 11"});
}

TEST_CASE_METHOD(Middle, "input ends when every channel has ended, and the end of one is no watermark") {
  feed<Watermark>(1, ms(5));
  feed<Idle>(1);
  feed<EndOfInput>(0);
  CHECK(sent() == Lines{"watermark 5", "idle"});
  CHECK_FALSE(worker.has_mail());
  feed<EndOfInput>(1);
  CHECK(sent() == Lines{"end"});
  CHECK(worker.take_one<UpdateTaskExecutionState>().state == ExecutionState::drained);
}

TEST_CASE_METHOD(Middle, "a subtask without credit sends no batch and takes no input") {
  use_up_credit();
  CHECK(next.take<Records>().size() == credit);
  CHECK(credits(0) == credit + 1);
  feed<Records>(0, batch_of({99}));
  advance(1min);
  CHECK(sent().empty());
  CHECK(credits(0) == 0);

  give_credit();
  CHECK(sent() == Lines{"records " + std::to_string(credit + 1)});
  CHECK(credits(0) == 1);
  give_credit();
  CHECK(sent() == Lines{"records 99"});
}

TEST_CASE_METHOD(Middle, "large records use up a channel's credit in fewer batches") {
  use_up_credit(std::string(OutputChannel::max_bytes_in_flight * 2 / 5, 'x'), 3);
  CHECK(sent() == Lines{"records 1", "records 2"});
  give_credit();
  CHECK(sent() == Lines{"records 3"});
}

TEST_CASE_METHOD(Middle, "watermarks and barriers need no credit") {
  use_up_credit("k", credit);
  next.forget_mail();
  for (const std::size_t channel : {0, 1}) feed<Watermark>(channel, ms(10));
  for (const std::size_t channel : {0, 1}) feed<CheckpointBarrier>(channel, CheckpointOrder{first_checkpoint});
  CHECK(sent() == Lines{"watermark 10", "barrier 1"});
}

TEST_CASE_METHOD(Middle, "a watermark does not overtake a batch that waits for credit") {
  use_up_credit();
  next.forget_mail();
  for (const std::size_t channel : {0, 1}) feed<Watermark>(channel, ms(10));
  CHECK(sent().empty());
  give_credit();
  CHECK(sent() == Lines{"records " + std::to_string(credit + 1), "watermark 10"});
}

TEST_CASE_METHOD(Middle, "a barrier does not overtake a batch that waits for credit") {
  use_up_credit();
  next.forget_mail();
  for (const std::size_t channel : {0, 1}) feed<CheckpointBarrier>(channel, CheckpointOrder{first_checkpoint});
  CHECK(sent().empty());
  give_credit();
  CHECK(sent() == Lines{"records " + std::to_string(credit + 1), "barrier 1"});
}

TEST_CASE_METHOD(Middle, "a subtask that waits for credit can still be canceled") {
  use_up_credit();
  worker.send(subtask, CancelTask{task});
  const auto update = worker.take_one<UpdateTaskExecutionState>();
  CHECK(update.state == ExecutionState::canceled);
  CHECK(update.counters.records_in == credit + 1);
}

TEST_CASE_METHOD(Middle, "batches behind a barrier are parked without credit until every channel has sent it") {
  feed<CheckpointBarrier>(0, CheckpointOrder{first_checkpoint});
  feed<Records>(0, batch_of({2}));
  feed<Records>(1, batch_of({1}));
  CHECK(sent() == Lines{"records 1"});
  CHECK(credits(0) == 0);
  CHECK(credits(1) == 1);
  CHECK(manager.take<AcknowledgeCheckpoint>().empty());

  feed<CheckpointBarrier>(1, CheckpointOrder{first_checkpoint});
  CHECK(sent() == Lines{"barrier 1", "records 2"});
  CHECK(credits(0) == 1);
  CHECK(manager.take_one<AcknowledgeCheckpoint>().checkpoint == first_checkpoint);
}

TEST_CASE_METHOD(Middle, "records and credit of another attempt are ignored") {
  use_up_credit();
  next.forget_mail();
  ChannelId stale = out.front();
  stale.attempt.number = 0;
  next.send(subtask, Credit{stale, batch_of({})});
  CHECK(sent().empty());

  stale = in.front();
  stale.attempt.number = 0;
  senders[0]->send(subtask, Records{stale, batch_of({99})});
  give_credit();
  give_credit();
  CHECK(sent() == Lines{"records " + std::to_string(credit + 1)});
}

TEST_CASE_METHOD(Middle, "an exception in an operator fails its task, with the cause and the record's origin") {
  const BatchPtr batch = batch_of({1, poison, 3});
  typed<Event>(*batch).records()[1].origin = Origin(SplitId{3}, 42);
  feed<Records>(0, batch);
  const auto update = worker.take_one<UpdateTaskExecutionState>();
  CHECK(update.state == ExecutionState::failed);
  CHECK(update.cause == "poisoned");
  CHECK(update.blame.origin.split() == SplitId{3});
  CHECK(update.blame.origin.offset() == 42);
}

TEST_CASE_METHOD(Middle, "a subtask reports its counters soon after they change, and is silent otherwise") {
  feed<Records>(0, batch_of({1}));
  feed<Records>(0, batch_of({2, 3}));
  advance(1s);
  const auto reports = manager.take<ReportCounters>();
  REQUIRE_FALSE(reports.empty());
  CHECK(reports.back().counters.records_in == 3);
  CHECK(reports.back().counters.records_out == 3);
  CHECK(reports.back().counters.serial > reports.front().counters.serial);
  advance(1min);
  CHECK_FALSE(manager.has_mail());
}

TEST_CASE_METHOD(Reader, "a reader asks for splits while any are pending, and is silent until it has an answer") {
  CHECK(splits.size() == 2);
  advance(1min);
  CHECK(sent().empty());
  assign(0, Timestamp::min());
  assign(1, std::nullopt);
  CHECK(manager.take<RequestNextInputSplit>().empty());
  CHECK(sent() == Lines{"watermark min"});
}

TEST_CASE_METHOD(PausedReader, "a reader says where it paused, and reads on as far as its group's watermark allows") {
  CHECK(last_report() == ms(9));
  manager.send(subtask, GroupWatermark{task, ms(19)});
  CHECK(sent() == Lines{"records 20 @19 30 @29 40 @39"});
  CHECK(last_report() == ms(39));

  input.close();
  manager.send(subtask, GroupWatermark{task, Timestamp::max()});
  CHECK(sent().back() == "end");
  CHECK(last_report() == Timestamp::max());
}

TEST_CASE_METHOD(PausedReader, "a paused reader takes its part in a checkpoint") {
  worker.send(subtask, TriggerCheckpoint{task, {first_checkpoint}});
  CHECK(sent() == Lines{"barrier 1"});
  CHECK(manager.take_one<AcknowledgeCheckpoint>().checkpoint == first_checkpoint);
}

TEST_CASE_METHOD(Reader, "a reader that gets no split ends its output") {
  manager.send(subtask, NextInputSplit{task, std::nullopt, std::nullopt});
  CHECK(sent() == Lines{"end"});
  CHECK(worker.take_one<UpdateTaskExecutionState>().state == ExecutionState::drained);
}

TEST_CASE_METHOD(ReaderInTurn, "a reader's time stays at the pending floor until it hears that this rose") {
  input.push({"k", 1, ms(100)});
  assign(0, ms(20));
  CHECK(sent() == Lines{"watermark min", "records 1 @20"});
  manager.send(subtask, PendingSplitsChanged{task, ms(50)});
  advance(1s);
  CHECK(sent() == Lines{"watermark 50"});
  manager.send(subtask, PendingSplitsChanged{task, std::nullopt});
  advance(1s);
  CHECK(sent() == Lines{"watermark 99"});
}

TEST_CASE_METHOD(Reader, "a reader is woken by its connector, and puts a triggered barrier after what it has read") {
  assign(0, std::nullopt);
  next.forget_mail();
  input.push({"k", 1, ms(10)});
  advance(0ms);
  worker.send(subtask, TriggerCheckpoint{task, {first_checkpoint}});
  input.push({"k", 2, ms(20)});
  advance(0ms);
  CHECK(sent() == Lines{"records 1 @9", "barrier 1", "records 2 @19"});
  CHECK(manager.take_one<AcknowledgeCheckpoint>().task == task);
}

TEST_CASE_METHOD(Writer, "a sink prepares at a barrier, and publishes just that when the checkpoint is complete") {
  feed<Records>(0, batch_of({1, 2}));
  feed<CheckpointBarrier>(0, CheckpointOrder{first_checkpoint});
  feed<Records>(0, batch_of({3}));
  CHECK_FALSE(manager.take_one<AcknowledgeCheckpoint>().state.own.empty());
  CHECK(committed.empty());

  worker.send(subtask, CheckpointComplete{task, first_checkpoint});
  worker.send(subtask, CheckpointComplete{task, first_checkpoint});
  CHECK(committed.size() == 2);
  CHECK_FALSE(worker.has_mail());

  feed<EndOfInput>(0);
  feed<CheckpointBarrier>(0, CheckpointOrder{CheckpointId{2}});
  CHECK(worker.take_one<UpdateTaskExecutionState>().state == ExecutionState::drained);
  worker.send(subtask, CheckpointComplete{task, CheckpointId{2}, true});
  CHECK(committed.size() == 3);
  CHECK(worker.take_one<UpdateTaskExecutionState>().state == ExecutionState::finished);
}

TEST_CASE_METHOD(Writer, "a sink that is canceled after preparing publishes nothing") {
  feed<Records>(0, batch_of({1}));
  feed<CheckpointBarrier>(0, CheckpointOrder{first_checkpoint});
  worker.send(subtask, CancelTask{task});
  worker.send(subtask, CheckpointComplete{task, first_checkpoint, true});
  CHECK(committed.empty());
}

}  // namespace
}  // namespace flow::test
