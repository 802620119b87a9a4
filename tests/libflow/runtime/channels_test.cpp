#include "libflow/runtime/brake.hpp"
#include "libflow/runtime/input_gate.hpp"
#include "libflow/runtime/output_channel.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/channel_text.hpp"

namespace flow::test {
namespace {

constexpr ChannelId left{.attempt = {}, .sender = 0};
constexpr ChannelId right{.attempt = {}, .sender = 1};

struct TwoInputs {
  /// What the gate gives after these events.
  Lines after(const std::vector<ChannelEvent>& events) {
    for (const ChannelEvent& event : events) gate.receive(event);
    Lines lines;
    const auto add = [&]<class Item>(const Item& item) {
      if constexpr (!std::same_as<Item, InputGate::Nothing>) lines.push_back(text_of(item));
    };
    while (gate.ready()) std::visit(add, gate.take());
    return lines;
  }

  InputGate gate{{left, right}};
};

struct OneOutput : TaskLink {
  void send_downstream(ChannelEvent event) override { events.push_back(std::move(event)); }
  void send_upstream(Credit) override {}
  void report(TaskReport) override {}
  void acknowledge(AcknowledgeCheckpoint, const std::string&) override {}
  std::function<void()> waker() override { return {}; }

  Lines sent() { return text_of(std::exchange(events, {})); }

  std::vector<ChannelEvent> events;
  OutputChannel channel{left, *this};
};

TEST_CASE_METHOD(TwoInputs, "an input gate opens when each channel has spoken") {
  CHECK(after({Watermark{left, ms(1)}, Records{left, batch_of({5})}}).empty());
  CHECK_FALSE(gate.open());
  CHECK(after({Idle{right}}) == Lines{"1", "records 5"});
  CHECK(gate.open());
}

TEST_CASE_METHOD(TwoInputs, "an input gate keeps only the marks that raise the merged watermark") {
  CHECK(after({Watermark{left, ms(1)}, Watermark{right, ms(10)}}) == Lines{"1"});
  CHECK(after({Records{left, batch_of({1, 2, 3}, {{0, ms(1)}, {1, ms(4)}, {2, ms(12)}, {3, ms(15)}})}}) ==
        Lines{"records 1 @4 2 @10 3"});
}

TEST_CASE_METHOD(TwoInputs, "an input gate aligns barriers in a row, with each batch in its own checkpoint") {
  after({Watermark{left, ms(0)}, Watermark{right, ms(0)}});
  CHECK(after({CheckpointBarrier{left, {CheckpointId{1}}}, Records{left, batch_of({2})},
               CheckpointBarrier{left, {CheckpointId{2}}}, Records{left, batch_of({4})}})
            .empty());
  CHECK(
      after({Records{right, batch_of({1})}, CheckpointBarrier{right, {CheckpointId{1}}}, Records{right, batch_of({3})},
             CheckpointBarrier{right, {CheckpointId{2}}}, Records{right, batch_of({5})}}) ==
      Lines{"records 1", "barrier 1", "records 2", "records 3", "barrier 2", "records 4", "records 5"});
}

TEST_CASE_METHOD(TwoInputs, "an input gate ends with its last channel, and still takes barriers") {
  CHECK(after({EndOfInput{left}, Watermark{right, ms(3)}}) == Lines{"3"});
  CHECK_FALSE(gate.ended());
  CHECK(after({EndOfInput{right}}).empty());
  CHECK(gate.ended());
  CHECK(after({CheckpointBarrier{left, {CheckpointId{1}}}, CheckpointBarrier{right, {CheckpointId{1}}}}) ==
        Lines{"barrier 1"});
}

TEST_CASE_METHOD(TwoInputs, "credit says that a channel is far ahead, until event time has caught up with it") {
  after({Watermark{left, ms(0)}, Watermark{right, ms(0)}});
  const auto is_ahead_after_a_large_batch = [&](ChannelId channel, std::int64_t time) {
    gate.receive(Records{channel, batch_of({time}, {{1, ms(time)}}, std::string(2 << 20, 'x'))});
    return gate.credit_for(std::get<Records>(gate.take())).ahead;
  };
  CHECK_FALSE(is_ahead_after_a_large_batch(left, 10));
  CHECK(is_ahead_after_a_large_batch(left, 20));
  CHECK_FALSE(is_ahead_after_a_large_batch(right, 10));
  CHECK_FALSE(is_ahead_after_a_large_batch(right, 20));
  CHECK_FALSE(is_ahead_after_a_large_batch(left, 30));
}

TEST_CASE_METHOD(OneOutput, "an output channel that is far ahead has one batch in flight") {
  channel.send_content(*batch_of({1}));
  channel.on_credit({left, batch_of({}), true});
  for (const std::int64_t value : {2, 3, 4}) channel.send_content(*batch_of({value}));
  CHECK(sent() == Lines{"watermark min", "records 1", "records 2"});
  CHECK_FALSE(channel.runs_away());
  channel.on_credit({left, batch_of({}), false});
  CHECK(sent() == Lines{"records 3", "records 4"});
}

TEST_CASE("a brake takes a quarter of the time") {
  constexpr std::chrono::microseconds tick(100);
  Brake brake;
  int rests = 0;
  for (int ticks = 0; ticks < 400; ++ticks) {
    if (brake.holds(ticks * tick)) {
      ++rests;
    } else {
      brake.note_work(tick, (ticks + 1) * tick);
    }
  }
  CHECK(rests == 100);
}

TEST_CASE_METHOD(OneOutput, "an output channel opens before its first records, and takes the batch's content") {
  const BatchPtr batch = batch_of({1, 2}, {{1, ms(0)}});
  channel.send_content(*batch);
  channel.open();
  CHECK(sent() == Lines{"watermark min", "records 1 @0 2"});
  CHECK(batch->empty());
}

TEST_CASE_METHOD(OneOutput, "an output channel sends a lone mark as a watermark, and an empty batch not at all") {
  channel.send_content(*batch_of({}));
  channel.send_content(*batch_of({}, {{0, ms(7)}}));
  CHECK(sent() == Lines{"watermark 7"});
}

TEST_CASE_METHOD(OneOutput, "an output channel holds everything behind a batch without credit, in order") {
  channel.on_credit({left, batch_of({})});
  for (std::size_t count = 0; count < OutputChannel::max_batches_in_flight; ++count) {
    channel.send_content(*batch_of({1}));
  }
  CHECK_FALSE(channel.backlogged());
  events.clear();

  channel.send_content(*batch_of({2}));
  channel.send(Idle{left});
  channel.send_content(*batch_of({3}));
  channel.send(EndOfInput{left});
  CHECK(sent().empty());
  channel.on_credit({left, batch_of({1})});
  CHECK(sent() == Lines{"records 2", "idle"});
  CHECK(channel.backlogged());
  channel.on_credit({left, batch_of({1})});
  CHECK(sent() == Lines{"records 3", "end"});
  CHECK_FALSE(channel.backlogged());
}

TEST_CASE_METHOD(OneOutput, "a batch larger than a channel's bytes travels alone") {
  channel.send_content(*batch_of({1}, {}, std::string(2 * OutputChannel::max_bytes_in_flight, 'x')));
  channel.send_content(*batch_of({2}));
  CHECK(sent() == Lines{"watermark min", "records 1"});
  channel.on_credit({left, batch_of({})});
  CHECK(sent() == Lines{"records 2"});
}

TEST_CASE_METHOD(OneOutput, "an output channel reuses the batches that come back, without their old records") {
  channel.send_content(*batch_of({1}, {{1, ms(0)}}));
  const BatchPtr first = std::get<Records>(events.back()).batch;
  channel.on_credit({left, first});
  const BatchPtr second = batch_of({2});
  channel.send_content(*second);
  CHECK(std::get<Records>(events.back()).batch == first);
  CHECK(sent().back() == "records 2");
  CHECK(second->empty());
}

}  // namespace
}  // namespace flow::test
