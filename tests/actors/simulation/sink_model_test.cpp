#include "tests/support/catch.hpp"
#include "tests/support/ledger.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

/// Writes each checkpoint's numbers to a hidden file, and commits it by a rename.
class RenamingSink final : public Sink<std::int64_t> {
 public:
  explicit RenamingSink(bool syncs) : syncs_(syncs) {}

  SinkTraits traits() const override { return {.name = "renaming", .folder = "out", .life = OutputLife::durable}; }
  SinkModel<std::int64_t> model() const override { return {.committed_rows = lines_in("out")}; }

  std::unique_ptr<SinkWriter<std::int64_t>> open(const OperatorContext& context) const override {
    create_durable_folder(context.environment.files, "out", FolderAccess::usual);
    return std::make_unique<Writer>(context, syncs_);
  }

 private:
  struct Writer final : SinkWriter<std::int64_t> {
    Writer(const OperatorContext& context, bool syncs)
        : task(context.task), files(context.environment.files), syncs(syncs) {}

    std::size_t write(std::span<Record<std::int64_t>> records) override {
      for (const auto& record : records) text += std::to_string(record.value) + "\n";
      return records.size();
    }

    Bytes prepare(const CheckpointOrder& checkpoint) override {
      if (text.empty()) return {};
      Bytes name =
          std::to_string(digest(std::tuple(task.attempt.job, task.attempt.number, task.subtask, checkpoint.id)));
      const auto file = files.create("out/." + name);
      file->append(std::exchange(text, {}));
      if (syncs) file->sync();
      files.sync_folder("out");
      return name;
    }

    void commit(const Bytes& name) override {
      if (files.find("out/." + name)) files.rename("out/." + name, "out/" + name);
      files.sync_folder("out");
    }

    TaskId task;
    FileSystem& files;
    bool syncs;
    std::string text;
  };

  bool syncs_;
};

struct Modeled : Sandbox {
  SimulationReport simulate_with(const auto& sink) {
    job.read(range(0, 500)).write(sink);
    return simulate(job, {.seeds = 100, .files = &disk});
  }

  std::shared_ptr<Ledger> real_ledger = std::make_shared<Ledger>();
};

TEST_CASE_METHOD(Modeled, "a sink is simulated against its model, and the real system is left alone") {
  const SimulationReport report = simulate_with(LedgerSink(real_ledger));
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK(report.exact);
  CHECK(report.notes.empty());
  CHECK(report.aimed_crashes.at("output: call to an outside system") > 20);
  CHECK(real_ledger->committed.empty());
}

TEST_CASE_METHOD(Modeled, "a sink that rolls back what a checkpoint counts on is caught") {
  const SimulationReport report = simulate_with(LedgerSink(real_ledger, SinkBug::recovers_nothing));
  REQUIRE(report.finding);
  CHECK_THAT(report.finding->text, mentions("\"ledger\" differs") && mentions("missing"));
}

TEST_CASE_METHOD(Modeled, "a sink that commits before the checkpoint is complete is caught") {
  const SimulationReport report = simulate_with(LedgerSink(real_ledger, SinkBug::commits_when_preparing));
  REQUIRE(report.finding);
  CHECK_THAT(report.finding->text, mentions("extra"));
}

TEST_CASE_METHOD(Modeled, "a sink that writes through the environment is its own model, blind to real output") {
  disk.write("out/from-a-real-run", "7\n");
  const SimulationReport report = simulate_with(RenamingSink(true));
  INFO(report.timeline << to_string(report));
  CHECK(report.passed());
  CHECK(report.exact);
  CHECK(paths_below("out") == Lines{"out/from-a-real-run"});
}

TEST_CASE_METHOD(Modeled, "a sink that does not sync its file is caught") {
  disk.write("out/from-a-real-run", "7\n");
  const SimulationReport report = simulate_with(RenamingSink(false));
  REQUIRE(report.finding);
  CHECK_THAT(report.finding->text, mentions("rows against 500"));
}

TEST_CASE_METHOD(Modeled, "a sink that prepares must say that its output lasts") {
  job.read(range(0, 5)).write(LedgerSink(real_ledger, SinkBug::none, OutputLife::fleeting));
  CHECK_THROWS_WITH(finish(), mentions("OutputLife::durable"));
  CHECK(real_ledger->committed.empty());
}

}  // namespace
}  // namespace flow::test
