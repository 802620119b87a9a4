#include "libflow/operators/source_operator.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

auto aligned(const std::string& group = "default") { return by_time().in_order().align(5s, group); }

/// One event each second.
Events series(const std::string& key, std::int64_t first, std::int64_t last) {
  Events events;
  for (std::int64_t second = first; second <= last; ++second) events.push_back(at(second, key));
  return events;
}

void push_all(const TestSource<Event>& source, std::uint32_t partition, const Events& events) {
  for (const Event& event : events) source.push(partition, event);
}

/// Files, with a count of how many are open at once.
class CountedFiles final : public Source<Event> {
 public:
  std::int64_t most_open() const { return *most_open_; }

  SourceTraits traits() const override { return files_.traits(); }
  std::vector<Bytes> list_splits(const OperatorContext& context) const override { return files_.list_splits(context); }

  std::unique_ptr<SplitReader<Event>> open(const Bytes& split, const OperatorContext& context) const override {
    *most_open_ = std::max(*most_open_, ++*open_);
    return std::make_unique<Reader>(files_.open(split, context), *open_);
  }

 private:
  class Reader final : public SplitReader<Event> {
   public:
    Reader(std::unique_ptr<SplitReader<Event>> file, std::int64_t& open) : file_(std::move(file)), open_(open) {}
    ~Reader() override { --open_; }

    ReadStatus read(SourceOutput<Event>& out) override { return file_->read(out); }
    Bytes position() const override { return file_->position(); }

   private:
    std::unique_ptr<SplitReader<Event>> file_;
    std::int64_t& open_;
  };

  FileSource<Event> files_ = files<Event>("in");
  std::shared_ptr<std::int64_t> open_ = std::make_shared<std::int64_t>();
  std::shared_ptr<std::int64_t> most_open_ = std::make_shared<std::int64_t>();
};

struct AlignedJob : Sandbox {
  /// Each test runs once for each of these. At 3, some reader has no split.
  AlignedJob() { options.parallelism = GENERATE(1U, 2U, 3U); }

  void watch(const TimedStream<Event>& events) {
    events.write(read);
    seen.watch(sum_per_window(events));
  }

  std::int64_t count_of(const std::string& key) const { return std::ranges::count(read.values(), key, &Event::key); }

  /// A series from 1 has been read until its watermark passed the limit, and by no more than a drift further.
  void check_paused_after(const std::string& key, std::int64_t slowest) const {
    CHECK(count_of(key) > slowest + 5);
    CHECK(count_of(key) <= slowest + 10);
  }

  /// The furthest that a record was read behind one before it.
  Duration spread() const {
    Duration spread{};
    Timestamp highest = Timestamp::min();
    for (const Timestamp time : read.times()) {
      highest = std::max(highest, time);
      spread = std::max(spread, highest - time);
    }
    return spread;
  }

  TestSink<Event> read;
};

TEST_CASE_METHOD(AlignedJob, "a partition keeps within the drift of the slowest, and runs free when that ends") {
  const TestSource<Event> source(2);
  watch(job.read(source, aligned()));
  push_all(source, 0, series("fast", 1, 1000));
  source.push(1, at(10, "slow"));
  TestRun run = start();
  run.advance(1min);
  check_paused_after("fast", 10);

  source.push(1, at(500, "slow"));
  run.settle();
  check_paused_after("fast", 500);

  source.close(1);
  run.settle();
  CHECK(count_of("fast") == 1000);
  source.close();
  CHECK(run.finish().late == 0);
}

TEST_CASE_METHOD(AlignedJob, "a source waits for the other sources of its group, and for no others") {
  const TestSource<Event> slow;
  const auto same = job.read(range(series("same", 1, 100)), aligned());
  const auto other = job.read(range(series("other", 1, 100)), aligned("other"));
  const auto free = job.read(range(series("free", 1, 100)), by_time().in_order());
  watch(job.read(slow, aligned()).union_with(same, other, free));
  slow.push(at(20, "slow"));
  TestRun run = start();
  check_paused_after("same", 20);
  CHECK(count_of("other") == 100);
  CHECK(count_of("free") == 100);

  slow.close();
  CHECK(run.finish().read == 301);
}

TEST_CASE_METHOD(AlignedJob, "an idle partition pauses no other, and does so again when it returns") {
  const TestSource<Event> source(2);
  watch(job.read(source, aligned().idle_after(10s)));
  source.push(1, at(10, "slow"));
  push_all(source, 0, series("fast", 1, 100));
  TestRun run = start();
  run.advance(9s);
  check_paused_after("fast", 10);
  run.advance(1s);
  CHECK(count_of("fast") == 100);

  source.push(1, at(150, "slow"));
  run.settle();
  push_all(source, 0, series("fast", 101, 200));
  run.settle();
  check_paused_after("fast", 150);
}

TEST_CASE_METHOD(AlignedJob, "a paused partition does not go idle, so time does not pass its backlog by") {
  const TestSource<Event> source(2);
  watch(job.read(source, aligned().idle_after(2s)));
  source.push(0, at(50, "fast"));
  source.push(1, at(1, "slow"));
  TestRun run = start();
  for (const Event& event : series("slow", 2, 10)) {
    source.push(1, event);
    run.advance(1s);
  }
  push_all(source, 0, series("fast", 51, 100));
  run.settle();
  CHECK(count_of("fast") == 1);

  source.push(1, at(1000, "slow"));
  source.close();
  CHECK(run.finish().late == 0);
  CHECK(count_of("fast") == 51);
}

TEST_CASE_METHOD(AlignedJob, "files that overlap in time are read side by side") {
  for (const std::int64_t first : {1, 2, 3, 100, 250}) {
    write_events("in/" + std::to_string(first) + ".csv", series("k", first, first + 299));
  }
  watch(job.read(files<Event>("in"), aligned()));
  CHECK(finish().late == 0);
  CHECK(count_of("k") == 1500);
  // Several readers send their batches at different moments, so only one shows the order of reading.
  if (options.parallelism == 1) CHECK(spread() <= 10s);
}

TEST_CASE_METHOD(AlignedJob, "a paused reader opens no file that lies beyond its limit") {
  for (std::int64_t file = 0; file < 20; ++file) {
    write_events("in/" + std::to_string(file) + ".csv", series("k", file * 100 + 1, file * 100 + 100));
  }
  const CountedFiles source;
  const TestSource<Event> slow;
  watch(job.read(source, aligned()).union_with(job.read(slow, aligned())));
  slow.push(at(250, "slow"));
  TestRun run = start();
  check_paused_after("k", 250);
  CHECK(source.most_open() == options.parallelism);
  slow.close();
  CHECK(run.finish().read == 2001);
}

TEST_CASE_METHOD(AlignedJob, "where more files overlap than a reader may open, the job still ends with nothing late") {
  for (int file = 0; file < 110; ++file) write_events("in/" + std::to_string(file) + ".csv", series("k", 1, 20));
  const CountedFiles source;
  watch(job.read(source, aligned()));
  CHECK(finish().late == 0);
  CHECK(count_of("k") == 2200);
  CHECK(std::cmp_less_equal(source.most_open(), options.parallelism * SourceOperator::most_aligned_splits));
}

TEST_CASE_METHOD(AlignedJob, "in a batch run, alignment does nothing") {
  options.batch = true;
  for (int file = 0; file < 5; ++file) write_events("in/" + std::to_string(file) + ".csv", series("k", 1, 100));
  const CountedFiles source;
  watch(job.read(source, aligned()));
  CHECK(finish().read == 500);
  CHECK(std::cmp_less_equal(source.most_open(), options.parallelism));
}

TEST_CASE("alignment is refused where it could do nothing") {
  Job job;
  const auto events = range(at_each({1}));
  CHECK_THROWS_WITH(job.read(events).assign_timestamps(aligned()), mentions("job.read(source, strategy)"));
  CHECK_THROWS_WITH(job.read(events, by_time().align(5s)), mentions("out_of_order"));
  CHECK_THROWS_WITH(by_time().align(0s), mentions("drift"));
}

}  // namespace
}  // namespace flow::test
