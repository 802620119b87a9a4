#include "tests/kafka/modeled.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

struct Reading : KafkaMachine {
  kafka::TopicSource<std::string> texts() const { return kafka::source<std::string>(model, "in"); }
  kafka::TopicSource<Event> events() const { return kafka::source<Event>(model, "in"); }

  void copy(const kafka::TopicSource<std::string>& source) { job.read(source).write(files("out").text()); }

  Events read_all(const kafka::TopicSource<Event>& source) {
    const TestSink<Event> output;
    job = Job();
    job.read(source.until(kafka::latest())).write(output);
    finish();
    return output.take();
  }
};

TEST_CASE_METHOD(Reading, "a source starts and ends where it is told") {
  for (const int second : {1, 2, 3}) put(0, "a" + std::to_string(second), second);
  put(1, "b1", 1);
  const auto between = [&](const kafka::Offsets& start, const kafka::Offsets& end) {
    job = Job();
    job.read(texts().from(start).until(end).group("g")).write(files("out").text().overwrite());
    finish();
    return committed_lines("out");
  };
  const auto second = [](int seconds) { return kafka::at_time(Timestamp::from_seconds(seconds)); };
  CHECK(between(kafka::earliest(), kafka::latest()) == Lines{"a1", "a2", "a3", "b1"});
  CHECK(between(second(2), second(9)) == Lines{"a2", "a3"});
  CHECK(between(kafka::at_offsets({{{"in", 0}, 2}}), kafka::latest()) == Lines{"a3", "b1"});
  CHECK(between(kafka::earliest(), second(2)) == Lines{"a1", "b1"});
  CHECK(between(kafka::group_offsets(), kafka::latest()) == Lines{"a2", "a3"});
  CHECK(between(kafka::latest(), kafka::latest()).empty());
  CHECK_THROWS_WITH(between(kafka::at_offsets({{{"in", 7}, 0}}), kafka::latest()), mentions("in[7]"));
  CHECK_THROWS_WITH(between(kafka::earliest(), kafka::at_offsets({{{"in", 7}, 0}})), mentions("in[7]"));
  CHECK_THROWS_WITH(between(kafka::at_offsets({{{"in", 0}, 99}}), kafka::latest()), mentions("ends at offset 3"));
}

TEST_CASE_METHOD(Reading,
                 "a bounded read ends where the topic ends in a transaction's marker, and skips what was aborted") {
  auto producer = model->producer("other", outsider);
  producer->begin();
  producer->send("in", 0, {.value = "aborted"});
  producer = model->producer("other", outsider);
  producer->begin();
  producer->send("in", 0, {.value = "committed"});
  producer->commit();
  copy(texts().until(kafka::latest()).group("g"));
  finish();
  CHECK(committed_lines("out") == Lines{"committed"});
  CHECK(model->group_offsets().at({"in", 0}) == 4);
}

TEST_CASE_METHOD(Reading, "a new partition is read from its start, whenever it comes, and each message once") {
  put(0, "before the start");
  copy(texts().from(kafka::latest()).discover_every(100ms));
  Lines expected;
  for (std::int32_t round = 1; round <= 6; ++round) {
    const auto grow = [&](std::int32_t partitions) {
      model->set_partitions("in", partitions);
      for (const std::int32_t partition : {0, partitions - 1})
        put(partition, expected.emplace_back(std::to_string(100 + expected.size())));
    };
    crash_after(
        [&](TestRun& run) {
          run.advance(1100ms);
          grow(2 * round + 1);
          run.advance(round * 250ms);
        },
        static_cast<std::uint32_t>(1 + round * 3 % 5));
    grow(2 * round + 2);
  }
  crash_after_a_checkpoint();
  CHECK(committed_lines("out") == expected);
}

TEST_CASE_METHOD(Reading, "offsets that were deleted unread fail the job, unless it is told to go on") {
  for (int offset = 0; offset < 10; ++offset) put(0, "early");
  copy(texts());
  crash_after_a_checkpoint();
  for (int offset = 10; offset < 100; ++offset) put(0, "later");
  model->drop_before({"in", 0}, 50);
  CHECK_THROWS_WITH(boot().settle(), mentions("deleted the offsets 10 to 49 of in[0]"));
  job = Job();
  copy(texts().skip_lost());
  crash_after_a_checkpoint();
  CHECK(committed_lines("out").size() == 60);
}

TEST_CASE_METHOD(Reading, "each partition holds time, and a reader without one does not") {
  const std::string value = R"({"key":"k","value":1})";
  for (const int second : {1, 11, 21}) put(0, value, second);
  put(1, value, 2);
  seen.watch(sum_per_window(job.read(events().timestamp("time"), by_time().in_order().idle_after(1min))));
  TestRun run = boot(GENERATE(1U, 4U));
  run.advance(1s);
  CHECK(seen.rows().empty());
  put(1, value, 12);
  run.advance(1s);
  CHECK(seen.rows() == Lines{"k [0,10) 2"});
  run.advance(2min);
  CHECK(seen.rows() == Lines{"k [0,10) 2", "k [10,20) 2"});
}

TEST_CASE_METHOD(Reading, "fields come from a message's value, key and place") {
  const Timestamp time = Timestamp::from_seconds(5);
  SECTION("JSON, past a tombstone") {
    model->append({"in", 1}, {.key = "gone"});
    model->append({"in", 1}, {.key = "k", .value = "{\n  \"time\": 7000\n}\n", .time = time});
    CHECK(read_all(events().key("key").offset("value")) == Events{at(7, "k", 1)});
  }
  SECTION("CSV") {
    model->append({"in", 0}, {.value = "\"a;b\";3\r\n", .time = time});
    CHECK(read_all(events().csv().separator(';').timestamp("time")) == Events{at(5, "a;b", 3)});
  }
  SECTION("a value that cannot be read is named by its partition and offset") {
    put(1, R"({"key":"k","value":1,"time":0})");
    put(1, "{oops");
    CHECK_THROWS_WITH(read_all(events()), mentions("in[1]:1: \"{oops\""));
  }
  SECTION("a field that is missing or of another type is refused") {
    CHECK_THROWS_WITH(read_all(events().key("user")), mentions("no field \"user\""));
    CHECK_THROWS_WITH(read_all(events().timestamp("key")), mentions("cannot hold a message's time"));
  }
}

}  // namespace
}  // namespace flow::test
