#include <array>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<std::int64_t>;

/// Notes which subtask each number reaches.
class SubtaskSink final : public Sink<std::int64_t> {
 public:
  explicit SubtaskSink(std::vector<Numbers>& by_subtask) : by_subtask_(by_subtask) {}

  SinkTraits traits() const override { return {}; }

  std::unique_ptr<SinkWriter<std::int64_t>> open(const OperatorContext& context) const override {
    by_subtask_.resize(context.parallelism);
    return std::make_unique<Writer>(by_subtask_[context.task.subtask]);
  }

 private:
  struct Writer final : SinkWriter<std::int64_t> {
    explicit Writer(Numbers& taken) : taken(taken) {}

    std::size_t write(std::span<Record<std::int64_t>> records) override {
      for (const auto& record : records) taken.push_back(record.value);
      return records.size();
    }

    Numbers& taken;
  };

  std::vector<Numbers>& by_subtask_;
};

struct NumberJob : Sandbox {
  /// Runs the job, and returns what reached each subtask of a sink on that stream.
  std::vector<Numbers> by_subtask(const Stream<std::int64_t>& stream, std::uint32_t subtasks) {
    std::vector<Numbers> reached;
    stream.write(SubtaskSink(reached)).parallelism(subtasks);
    finish();
    return reached;
  }

  Numbers all_of(const Stream<std::int64_t>& stream) { return by_subtask(stream, 1).front(); }

  Numbers sorted(const Stream<std::int64_t>& stream) {
    Numbers numbers = all_of(stream);
    std::ranges::sort(numbers);
    return numbers;
  }
};

std::int64_t square(std::uint64_t index) { return static_cast<std::int64_t>(index * index); }
bool is_odd(std::int64_t number) { return number % 2 != 0; }

TEST_CASE_METHOD(NumberJob, "a range gives its integers or elements in order, at any parallelism") {
  options.parallelism = GENERATE(1U, 3U);
  SECTION("integers") { CHECK(all_of(job.read(range(-2, 3))) == Numbers{-2, -1, 0, 1, 2}); }
  SECTION("none") { CHECK(all_of(job.read(range(3, -2))).empty()); }
  SECTION("elements") { CHECK(all_of(job.read(range<std::int64_t>({7, 5, 7}))) == Numbers{7, 5, 7}); }
}

TEST_CASE_METHOD(NumberJob, "a generator makes each record once, however it is split") {
  options.parallelism = GENERATE(1U, 2U, 5U);
  CHECK(sorted(job.read(generate(5, square).splits(GENERATE(1U, 3U, 8U)))) == Numbers{0, 1, 4, 9, 16});
}

TEST_CASE_METHOD(NumberJob, "a generator's splits are shared among its subtasks") {
  options.parallelism = 2;
  CHECK(by_subtask(job.read(generate(5, square).splits(2)), 2) == std::vector<Numbers>{{0, 4, 16}, {1, 9}});
}

TEST_CASE_METHOD(NumberJob, "a generator keeps to its rate over all its splits") {
  options.parallelism = 2;
  std::vector<Numbers> reached;
  job.read(generate(square).splits(GENERATE(1U, 3U)).rate(10)).write(SubtaskSink(reached)).parallelism(1);
  TestRun run = start();
  run.advance(5050ms);
  CHECK(reached.front().size() == 51);
  CHECK(run.cancel().status == JobStatus::canceled);
}

TEST_CASE("a generator refuses to have no splits or no rate") {
  CHECK_THROWS_WITH(generate(square).splits(0), mentions("at least one split"));
  CHECK_THROWS_WITH(generate(square).rate(0), mentions("above 0"));
}

TEST_CASE_METHOD(NumberJob, "map and filter keep one split's order, at any parallelism and batch size") {
  options.parallelism = GENERATE(1U, 3U);
  options.batch_size = GENERATE(0U, 1U, 7U);
  Numbers expected;
  for (std::int64_t number = 1; number < 10'000; number += 2) expected.push_back(number * number);
  CHECK(all_of(job.read(range(0, 10'000)).filter(is_odd).map(square)) == expected);
}

TEST_CASE_METHOD(NumberJob, "each subtask has its own copy of a function") {
  options.parallelism = 2;
  const auto ranks =
      job.read(range(0, 6)).rebalance().map([seen = std::int64_t{0}](std::int64_t) mutable { return ++seen; });
  CHECK(by_subtask(ranks, 2) == std::vector<Numbers>{{1, 2, 3}, {1, 2, 3}});
}

TEST_CASE_METHOD(NumberJob, "flat_map takes a function that returns a range, or one that emits") {
  options.batch_size = GENERATE(0U, 2U);
  const auto numbers = job.read(range(0, 4));
  SECTION("a range") {
    const auto repeated = numbers.flat_map([](std::int64_t number) { return Numbers(number, number); });
    CHECK(all_of(repeated) == Numbers{1, 2, 2, 3, 3, 3});
  }
  SECTION("a collector") {
    const auto counted = numbers.flat_map([](std::int64_t number, Collector<std::int64_t>& out) {
      while (number > 0) out.emit(number--);
    });
    CHECK(all_of(counted) == Numbers{1, 2, 1, 3, 2, 1});
  }
}

TEST_CASE_METHOD(Sandbox, "views that a function returns become strings, which outlive the record") {
  options.batch_size = 1;
  const std::string word(40, 'w');
  Lines halves;
  job.read(range(Lines{word + "1", word + "2"}))
      .flat_map([](const std::string& line) {
        return std::vector{std::string_view(line).substr(0, 20), std::string_view(line).substr(20)};
      })
      .write(collect(halves));
  finish();
  CHECK(halves == Lines{word.substr(20), word.substr(20) + "1", word.substr(20), word.substr(20) + "2"});
}

TEST_CASE_METHOD(NumberJob, "a side output carries records of its own type, and must be read") {
  const SideOutput<std::string> odd("odd");
  const auto even = job.read(range(0, 5)).flat_map<std::int64_t>([=](std::int64_t number, auto& out) {
    is_odd(number) ? out.emit(odd, std::to_string(number)) : out.emit(number);
  });
  SECTION("read") {
    Lines aside;
    even.side_output(odd).write(collect(aside));
    CHECK(all_of(even) == Numbers{0, 2, 4});
    CHECK(aside == Lines{"1", "3"});
  }
  SECTION("unread") { CHECK_THROWS_WITH(all_of(even), mentions("nothing reads the side output \"odd\"")); }
}

TEST_CASE_METHOD(Sandbox, "every reader of a stream gets all its records, even if another moves from them") {
  options.parallelism = GENERATE(1U, 2U);
  const Lines lines{std::string(40, 'a'), std::string(40, 'b')};
  const auto stream = job.read(range(lines));
  std::array<std::multiset<std::string>, 3> copies;
  stream.write(collect(copies[0]));
  stream.rebalance().filter([](const std::string&) { return true; }).write(collect(copies[1]));
  stream.write(collect(copies[2]));
  finish();
  for (const auto& copy : copies) CHECK(Lines(copy.begin(), copy.end()) == lines);
}

TEST_CASE_METHOD(NumberJob, "a union has the records of all its streams, and of one stream twice") {
  options.parallelism = GENERATE(1U, 3U);
  const auto low = job.read(range(0, 2));
  CHECK(sorted(low.union_with(job.read(range(5, 7)), low)) == Numbers{0, 0, 1, 1, 5, 6});
}

TEST_CASE_METHOD(NumberJob, "records reach the subtasks that their routing picks") {
  options.batch_size = GENERATE(0U, 1U);
  const auto numbers = job.read(range(0, 6));
  SECTION("rebalance") { CHECK(by_subtask(numbers.rebalance(), 3) == std::vector<Numbers>{{0, 3}, {1, 4}, {2, 5}}); }
  SECTION("a change of parallelism") { CHECK(by_subtask(numbers, 2) == std::vector<Numbers>{{0, 2, 4}, {1, 3, 5}}); }
  SECTION("broadcast") { CHECK(by_subtask(numbers.broadcast(), 3) == std::vector<Numbers>(3, {0, 1, 2, 3, 4, 5})); }
  SECTION("partition_by") {
    const auto halves = numbers.partition_by([](std::int64_t number, std::uint32_t) { return number / 3; });
    CHECK(by_subtask(halves, 3) == std::vector<Numbers>{{0, 1, 2}, {3, 4, 5}, {}});
  }
  SECTION("key_by") {
    std::vector<Numbers> expected(3);
    for (std::int64_t number = 0; number < 6; ++number) {
      expected[subtask_of(key_group_of(is_odd(number)), 3)].push_back(number);
    }
    CHECK(by_subtask(numbers.key_by(is_odd), 3) == expected);
  }
}

TEST_CASE_METHOD(NumberJob, "choosing a subtask that does not exist fails the job") {
  const auto routed =
      job.read(range<std::int64_t>({GENERATE(-1, 2)})).partition_by([](std::int64_t number, std::uint32_t) {
        return number;
      });
  CHECK_THROWS_WITH(by_subtask(routed, 2), mentions("but the next operator has 2"));
}

TEST_CASE_METHOD(Sandbox, "print writes strings as they are, and other records as JSON in the job's time zone") {
  options.time_zone = TimeZone::named("+02:00");
  std::string expected = "plain \"text\"\n";
  SECTION("strings") { job.read(range(Lines{"plain \"text\""})).write(print()); }
  SECTION("structs") {
    read_events(job, {at(1)}).write(print());
    expected = "{\"key\":\"k\",\"value\":1,\"time\":\"1970-01-01 02:00:01\"}\n";
  }
  TestRun run = start();
  run.finish();
  CHECK(run.printed() == expected);
}

TEST_CASE_METHOD(Sandbox, "a callback sees records as they come, and a container gets them when they are committed") {
  const TestSource<Event> source;
  const auto events = job.read(source, by_time().in_order());
  std::vector<Timestamp> times;
  Events collected{at(0)};
  events.write(callback([&](const Event&, Timestamp time) { times.push_back(time); }));
  events.write(collect(collected));
  events.write(discard());
  TestRun run = start();
  source.push(at(7));
  run.settle();
  CHECK(times == std::vector{Timestamp::from_seconds(7)});
  CHECK(collected == Events{at(0)});

  source.close();
  const Summary summary = run.finish();
  CHECK(collected == Events{at(0), at(7)});
  CHECK(summary.read == 1);
  CHECK(summary.written == 3);
}

TEST_CASE_METHOD(NumberJob, "a failure names its operator: as the user did, or by its kind and rank") {
  const auto refuse = [](std::int64_t) -> bool { throw std::runtime_error("no"); };
  const auto second = job.read(range(1, 2)).filter(is_odd).filter(refuse);
  SECTION("unnamed") { CHECK_THROWS_WITH(all_of(second), "\"filter-2\" failed: no"); }
  SECTION("named") { CHECK_THROWS_WITH(all_of(second.name("check")), "\"check\" failed: no"); }
}

TEST_CASE_METHOD(Sandbox, "a job that cannot run is refused before it reads anything") {
  std::string reason;
  SECTION("it is empty") { reason = "the job is empty"; }
  SECTION("a stream goes nowhere") {
    job.read(range(0, 1)).filter(is_odd);
    reason = "the output of \"filter\" goes nowhere";
  }
  SECTION("a live source declares no disorder") {
    seen.watch(sum_per_window(job.read(TestSource<Event>(), by_time())));
    reason = "out_of_order";
  }
  SECTION("nor do times that are assigned later") {
    seen.watch(sum_per_window(job.read(TestSource<Event>()).assign_timestamps(by_time())));
    reason = "out_of_order";
  }
  SECTION("a live source is to be one batch") {
    job.read(generate(square)).write(discard());
    options.batch = true;
    reason = "--batch needs an input that ends";
  }
  SECTION("the parallelism is too high") {
    job.read(range(0, 1)).write(discard());
    options.parallelism = max_parallelism + 1;
    reason = "the parallelism must be from 1 to";
  }
  CHECK_THROWS_WITH(start(), mentions(reason));
}

TEST_CASE("a setting that cannot hold is refused where it is made") {
  Job job;
  const auto numbers = job.read(range(0, 1)).name("numbers");
  CHECK_NOTHROW(numbers.name("numbers"));
  CHECK_THROWS_WITH(numbers.filter(is_odd).name("numbers"), mentions("two operators are named \"numbers\""));
  CHECK_THROWS_WITH(numbers.name(""), mentions("cannot be empty"));
  CHECK_THROWS_WITH(numbers.parallelism(0), mentions("from 1 to"));
  CHECK_THROWS_WITH(numbers.write(print()).parallelism(2), mentions("in one subtask"));
  CHECK_THROWS_WITH(numbers.union_with(numbers).name("both"), mentions("a union is several"));
  CHECK_THROWS_WITH(numbers.union_with(Job().read(range(0, 1))), mentions("two different jobs"));
  CHECK_THROWS_WITH(sum_per_window(read_events(job, {}), tumbling(1s), {.allowed = -1s}), mentions("allowed_lateness"));
}

}  // namespace
}  // namespace flow::test
