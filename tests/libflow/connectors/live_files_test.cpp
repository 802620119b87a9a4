#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

struct Watching : Machine {
  Watching() { disk.create_folder("in", FolderAccess::usual); }

  void copy_lines() { job.read(files<std::string>("in").watched()).write(files("out").text()); }

  void sum_up(const auto& time) { seen.watch(sum_per_window(job.read(files<Event>("in").watched(), time))); }
};

TEST_CASE_METHOD(Watching, "a watched folder's files are each read once, through crashes and changes of parallelism") {
  copy_lines();
  Lines expected;
  for (std::uint32_t round = 0; round < 6; ++round) {
    const auto add_file = [&](const std::string& name) {
      expected.push_back(std::to_string(round) + name);
      disk.write("in/" + name + "/" + expected.back(), expected.back() + "\n");
    };
    add_file("while-down");
    crash_after(
        [&](TestRun& run) {
          for (const char* name : {"a", "b", "c", "d"}) {
            run.advance(Duration(300 + 70 * round));
            add_file(name);
          }
        },
        1 + round % 3);
  }
  crash_after_a_checkpoint(2);
  std::ranges::sort(expected);
  CHECK(committed_lines("out") == expected);
}

TEST_CASE_METHOD(Watching, "a watched file is read as its rows become whole") {
  job.read(files<Event>("in").watched()).map([](const Event& event) { return event.key; }).write(files("out").text());
  TestRun run = boot(2);
  std::string text;
  const auto append = [&](const std::string& more, Duration wait) {
    disk.write("in/a.csv", text += more);
    run.advance(wait);
    return committed_lines("out");
  };
  CHECK(append("key,val", 1s).empty());
  CHECK(append("ue,time\na,1,0\n\"b\n", 10s) == Lines{"a"});
  CHECK(append("c\",1,0\nd,1,1", 10s) == Lines{"a", "b", "c"});
  CHECK(append("0", 2min) == Lines{"a", "b", "c", "d"});
  CHECK(append("\ne,1,0\n", 2s) == Lines{"a", "b", "c", "d", "e"});
}

TEST_CASE_METHOD(Watching,
                 "a watched file without a last line end is read whole, and one with a temporary name is not") {
  copy_lines();
  disk.write("in/a", "one\ntwo");
  disk.write("in/b.tmp", "three\n");
  TestRun run = boot();
  run.advance(4s);
  CHECK(committed_lines("out") == Lines{"one", "two"});
  disk.rename("in/b.tmp", "in/b");
  run.advance(2s);
  CHECK(committed_lines("out") == Lines{"one", "three", "two"});
}

TEST_CASE_METHOD(Watching, "a watched file's name may be used again once it is gone, but its rows may not change") {
  copy_lines();
  disk.write("in/a", "one\n");
  TestRun run = boot();
  run.advance(2s);
  disk.remove("in/a");
  run.advance(2s);
  disk.write("in/a", "one\ntwo\n");
  run.advance(2s);
  CHECK(committed_lines("out") == Lines{"one", "one", "two"});
  disk.write("in/a", "other\n");
  CHECK_THROWS_WITH(run.advance(2s), mentions("in/a has changed"));
}

TEST_CASE_METHOD(Watching, "a watched file may be mended where it is unread, and removed if all of it is") {
  Events rows = at_each({1, 2, 30, 40, 50});
  write_events("in/a.csv", rows);
  write_events("in/b.csv", {at(60, "removed")});
  // The live source holds the files back, so that a checkpoint has them unfinished.
  const TestSource<Event> pace;
  const auto time = by_time().align(1s);
  options.batch_size = 1;
  job.read(files<Event>("in").split_bytes(GENERATE(60U, 1000U)).watched(), time.in_order())
      .map([](const Event& event) { return event.key; })
      .write(files("out").text());
  job.read(pace, time.source_watermarks()).write(discard());
  pace.push_watermark(Timestamp::from_seconds(2));
  crash_after_a_checkpoint();
  REQUIRE(committed_lines("out").size() < 4);

  rows[3].key = "mended";
  write_events("in/a.csv", rows);
  disk.remove("in/b.csv");
  pace.close();
  TestRun run = boot(2);
  run.advance(2s);
  CHECK(committed_lines("out") == Lines{"k", "k", "k", "k", "mended"});
  CHECK(run.summary().warnings == Lines{"in/b.csv was removed before the job had read it"});
}

TEST_CASE_METHOD(Watching, "the state of a watch does not grow with the files that have come and gone") {
  copy_lines();
  const auto state_after = [&](int count) {
    TestRun run = boot(3);
    for (int file = 0; file < count; ++file) {
      const std::string path = "in/" + std::to_string(count + file);
      disk.write(path, "row\n");
      run.advance(10s);
      disk.remove(path);
    }
    return disk.find(run.stop().savepoint + "/_metadata")->size;
  };
  const std::uint64_t after_few = state_after(10);
  CHECK(state_after(40) < after_few + 100);
  CHECK(committed_lines("out").size() == 50);
}

TEST_CASE_METHOD(Watching,
                 "files that come together do not make each other late, and one that comes afterwards may be") {
  sum_up(by_time().in_order());
  TestRun run = boot(GENERATE(1U, 2U, 5U));
  run.advance(1s);
  write_events("in/a.csv", at_each({31, 41}));
  write_events("in/b.csv", at_each({1, 11}));
  write_events("in/c.csv", at_each({12, 21}));
  run.advance(1s);
  CHECK(seen.rows() == Lines{"k [0,10) 1", "k [10,20) 2", "k [20,30) 1", "k [30,40) 1"});
  write_events("in/d.csv", at_each({61}));
  write_events("in/e.csv", at_each({2, 42}));
  run.advance(1s);
  CHECK(seen.rows().back() == "k [40,50) 2");
  CHECK(seen.late == at_each({2}));
}

TEST_CASE_METHOD(Watching, "the clock can close the last window of a quiet folder") {
  sum_up(by_time().in_order().follow_clock_after(5s));
  write_events("in/a.csv", at_each({1, 2}));
  TestRun run = boot(2);
  run.advance(4s);
  CHECK(seen.rows().empty());
  run.advance(6s);
  CHECK(seen.rows() == Lines{"k [0,10) 2"});
}

TEST_CASE_METHOD(Watching, "a folder to watch must exist") {
  job.read(files<std::string>("missing").watched()).write(discard());
  CHECK_THROWS_WITH(boot().settle(), mentions("cannot read missing: no such file or folder"));
}

TEST_CASE_METHOD(Watching, "a watch stops as soon as a row that it took gets longer") {
  copy_lines();
  disk.write("in/a", "12");
  TestRun run = boot();
  run.advance(4s);
  disk.write("in/a", "123\n4\n");
  CHECK_THROWS_WITH(run.advance(2s), mentions("in/a has changed"));
}

TEST_CASE_METHOD(Sandbox, "a replay gives each record at its time, across files that overlap") {
  write_events("in/a.csv", at_each({120, 160}));
  write_events("in/b.csv", at_each({100, 140}));
  write_events("in/c.csv", at_each({180}));
  const TestSink<Event> output;
  job.read(files<Event>("in").replayed(10), by_time().in_order()).write(output);
  options.parallelism = 3;
  TestRun run = start();
  run.advance(1s);
  for (const std::int64_t seconds : {100, 120, 140, 160, 180}) {
    CHECK(output.take() == at_each({seconds}));
    run.advance(2s);
  }
  CHECK(run.summary().status == JobStatus::finished);
}

}  // namespace
}  // namespace flow::test
