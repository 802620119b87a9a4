#include "libflow/kafka/sink/epoch.hpp"
#include "tests/kafka/modeled.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;
using Fate = kafka::ModelCluster::Fate;

/// A model whose producers do something else when they are to commit.
class FlakyCluster final : public kafka::Cluster {
 public:
  FlakyCluster(kafka::Cluster& model, std::function<void(kafka::Producer&)> commit)
      : model_(model), commit_(std::move(commit)) {}

  std::string address() const override { return model_.address(); }
  bool is_model() const override { return true; }
  std::size_t most_message_bytes() const override { return model_.most_message_bytes(); }
  std::unique_ptr<kafka::Consumer> consumer(const OperatorContext& context) override {
    return model_.consumer(context);
  }
  std::unique_ptr<kafka::Producer> producer(const std::string& id, const OperatorContext& context) override {
    return std::make_unique<FlakyProducer>(model_.producer(id, context), commit_);
  }
  void require_topic(const std::string& topic, kafka::TopicUse use, const OperatorContext& context) override {
    model_.require_topic(topic, use, context);
  }
  std::map<std::string, std::string> latest_values(const std::string& topic, const OperatorContext& context) override {
    return model_.latest_values(topic, context);
  }

 private:
  struct FlakyProducer final : kafka::Producer {
    FlakyProducer(std::unique_ptr<Producer> real, std::function<void(Producer&)> in_place_of_commit)
        : real(std::move(real)), in_place_of_commit(std::move(in_place_of_commit)) {}

    void send(const std::string& topic, std::optional<std::int32_t> partition,
              const kafka::MessageView& message) override {
      real->send(topic, partition, message);
    }
    void flush() override { real->flush(); }
    void begin() override { real->begin(); }
    void commit() override { in_place_of_commit(*real); }

    std::unique_ptr<Producer> real;
    std::function<void(Producer&)> in_place_of_commit;
  };

  kafka::Cluster& model_;
  std::function<void(kafka::Producer&)> commit_;
};

struct Writing : KafkaMachine {
  void relay(const kafka::TopicTarget& sink) {
    job = Job();
    job.read(kafka::source<std::string>(model, "in")).write(sink);
  }

  Lines output() const {
    Lines lines = model->messages("out");
    std::ranges::sort(lines);
    return lines;
  }
};

TEST_CASE_METHOD(Writing, "under every kind of fault, a topic gets each row of a topic once") {
  for (int number = 0; number < 200; ++number) put(number % 2, std::to_string(number));
  job.read(kafka::source<std::string>(model, "in").until(kafka::latest())).write(kafka::sink("unused:1", "out"));
  const SimulationReport report = simulate(job, {.seeds = 200, .files = &disk});
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK(report.exact);
  CHECK(report.notes.empty());
  CHECK(report.aimed_crashes.at("output: call to an outside system") > 20);
  CHECK(report.seeds_restored_in_mid_input > 20);
}

TEST_CASE_METHOD(Writing, "killed at its commit, a job resumes at a lower parallelism with each row once") {
  const bool commits = GENERATE(false, true);
  const Duration pause = GENERATE(Duration(1s), 10 * kafka::ModelCluster::transaction_timeout);
  put(0, "a");
  put(1, "b");
  relay(kafka::sink(std::make_shared<FlakyCluster>(*model,
                                                   [&](kafka::Producer& producer) {
                                                     if (commits) producer.commit();
                                                     throw Error("killed");
                                                   }),
                    "out"));
  CHECK_THROWS_WITH(boot(2).advance(2s), mentions("killed"));
  CHECK(model->messages("out", Fate::open).empty() == commits);

  put(1, "c");
  relay(kafka::sink(model, "out"));
  options.parallelism = 1;
  TestRun run(job, {.options = options, .now = TestOptions().now + pause, .files = &disk});
  run.advance(2s);
  CHECK(output() == Lines{"a", "b", "c"});
  CHECK(model->messages("out", Fate::aborted).empty() == commits);
}

TEST_CASE_METHOD(Writing, "a writer that was given up for dead cannot write its epoch again") {
  model->require_topic("out", kafka::TopicUse::output, outsider);
  model->require_topic("progress", kafka::TopicUse::latest_values, outsider);
  kafka::EpochMessages messages;
  messages.add({.value = "a"});
  const kafka::Epoch epoch{"id", "out", "progress", CheckpointId{1}, {}, {}, messages.take()};

  kafka::EpochWriter zombie(*model, "id", outsider);
  REQUIRE_FALSE(zombie.has_written(epoch));
  kafka::EpochWriter(*model, "id", outsider).write(epoch);
  CHECK_THROWS_AS(zombie.write(epoch), Outage);
  CHECK(kafka::EpochWriter(*model, "id", outsider).has_written(epoch));
  CHECK(output() == Lines{"a"});
}

TEST_CASE_METHOD(Writing, "a savepoint from before later output is refused, unless the sink gets another prefix") {
  put(0, "a");
  relay(kafka::sink(model, "out"));
  TestRun first = boot();
  first.settle();
  const std::string savepoint = first.stop().savepoint;
  put(0, "b");
  crash_after_a_checkpoint();

  options.from_savepoint = savepoint;
  options.fresh = true;
  CHECK_THROWS_WITH(boot().advance(2s), mentions("has output that this job wrote after the checkpoint"));
  relay(kafka::sink(model, "out").transactional_id_prefix("again"));
  crash_after_a_checkpoint();
  CHECK(output() == Lines{"a", "b", "b"});
}

TEST_CASE_METHOD(Writing, "markers that have been deleted stop the job, rather than let it repeat an epoch") {
  relay(kafka::sink(model, "out"));
  {
    TestRun run = boot();
    put(0, "a");
    run.advance(1500ms);
    put(0, "b");
    run.advance(100ms);
    run.stop();
  }
  model->drop_before({"flow-progress-out", 0}, 4);
  CHECK_THROWS_WITH(boot().settle(), mentions("flow-progress-out has lost the job's markers"));
}

TEST_CASE_METHOD(Writing, "at least once, rows do not wait for a checkpoint") {
  put(0, "a");
  const bool at_once = GENERATE(false, true);
  relay(at_once ? kafka::sink(model, "out").at_least_once() : kafka::sink(model, "out"));
  TestRun run = boot();
  run.advance(100ms);
  CHECK(output().size() == (at_once ? 1 : 0));
}

TEST_CASE_METHOD(Writing, "a record becomes a key and a value") {
  const auto written = [&](const kafka::TopicTarget& sink) {
    read_events(job, {at(1, "=k", 7)}).write(sink);
    finish();
    return output();
  };
  const auto sink = kafka::sink(model, "out");
  SECTION("JSON") { CHECK(written(sink.key("key").timestamp("time")) == Lines{R"(=k {"key":"=k","value":7})"}); }
  SECTION("CSV") { CHECK(written(sink.key("value").csv()) == Lines{"7 =k,7,1970-01-01 00:00:01"}); }
}

TEST_CASE_METHOD(Writing, "an epoch of many blocks is written whole") {
  Lines values;
  for (char letter = 'a'; letter <= 'z'; ++letter) put(0, values.emplace_back(100'000, letter));
  relay(kafka::sink(model, "out"));
  crash_after_a_checkpoint();
  CHECK((output() == values));
}

TEST_CASE_METHOD(Writing, "a message that is too large is refused before a checkpoint holds it") {
  put(0, std::string(1'000'001, 'x'));
  relay(kafka::sink(model, "out"));
  CHECK_THROWS_WITH(boot().settle(), mentions("1000001 bytes is too large for out"));
}

}  // namespace
}  // namespace flow::test
