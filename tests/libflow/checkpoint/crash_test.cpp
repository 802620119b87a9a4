#include <stdexcept>

#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// Counts live events in windows of 10 s, into the folders `out` and `late`.
struct Counting : Machine {
  explicit Counting(const FileTarget& target = files("out")) {
    const auto totals = sum_per_window(job.read(source, by_time().in_order()).map([this](const Event& event) {
      on_event(event);
      return event;
    }));
    rows = totals.map(text_of);
    rows->write(target.text());
    totals.late().map([](const Event& event) { return event.key; }).write(files("late").text());
  }

  void push(const Events& events) const {
    for (const Event& event : events) source.push(event);
  }

  /// Gives the job a quarter of the input, and time for a checkpoint.
  void feed(TestRun& run) {
    push(quarters.at(fed++));
    run.advance(1100ms);
  }

  void feed_the_rest() {
    while (fed < quarters.size()) push(quarters.at(fed++));
    source.close();
  }

  Summary run_to_end(std::uint32_t parallelism) {
    TestRun run = boot(parallelism);
    while (fed < quarters.size()) feed(run);
    source.close();
    return run.finish();
  }

  std::string stop_half_way() {
    TestRun run = boot(2);
    feed(run);
    feed(run);
    return run.stop().savepoint;
  }

  bool has_each_row_once() {
    return committed_lines("out") == Lines{"a [0,10) 2",  "a [10,20) 1", "a [30,40) 1", "b [0,10) 1",
                                           "b [10,20) 2", "c [20,30) 2", "d [20,30) 1", "d [40,50) 1"} &&
           committed_lines("late") == Lines{"x", "y"};
  }

  bool has_file(const std::string& folder, const std::string& part_of_name) {
    return std::ranges::any_of(paths_below(folder),
                               [&](const std::string& path) { return path.contains(part_of_name); });
  }

  std::vector<Events> quarters{{at(1, "a"), at(2, "b"), at(3, "a"), at(11, "b")},
                               {at(4, "x"), at(12, "a"), at(13, "b"), at(21, "c")},
                               {at(22, "d"), at(23, "c"), at(31, "a")},
                               {at(15, "y"), at(41, "d")}};
  std::size_t fed = 0;
  TestSource<Event> source;
  std::function<void(const Event&)> on_event = [](const Event&) {};
  std::optional<Stream<std::string>> rows;
};

/// A run that died while it cleared its checkpoints had finished, so that there is nothing to resume.
void resume_unless_finished(Counting& counting, std::uint32_t parallelism) {
  if (counting.has_file(".flow", "/_metadata") || !counting.has_each_row_once()) counting.run_to_end(parallelism);
}

FileTarget rolling() { return files("out").roll(1 << 20, 1h); }

TEST_CASE("all rows are committed before success is reported, however rare checkpoints are") {
  Counting counting;
  counting.options.checkpoint_interval = GENERATE(Duration(1h), Duration(0));
  CHECK(counting.run_to_end(2).status == JobStatus::finished);
  CHECK(counting.has_each_row_once());
  CHECK(counting.paths_below(".flow").empty());
}

TEST_CASE("a crash at any file operation, and then the same job at another parallelism, gives each row once") {
  const auto [interval, rolls] =
      GENERATE(std::pair(Duration(1s), false), std::pair(Duration(1s), true), std::pair(Duration(1h), false));
  for (int nth = 1;; ++nth) {
    CAPTURE(interval.count(), rolls, nth);
    Counting counting(rolls ? rolling() : files("out"));
    counting.options.checkpoint_interval = interval;
    if (!dies_at(counting, nth, [&] { counting.run_to_end(2); })) {
      CHECK(nth > 30);
      break;
    }
    resume_unless_finished(counting, nth % 2 == 0 ? 1 : 3);
    REQUIRE(counting.has_each_row_once());
    REQUIRE_FALSE(counting.has_file("out", "/.part-"));
  }
}

TEST_CASE("a second crash at any file operation of a recovery still gives each row once") {
  const bool rolls = GENERATE(false, true);
  for (int nth = 1;; ++nth) {
    CAPTURE(rolls, nth);
    Counting counting(rolls ? rolling() : files("out"));
    counting.crash_after(
        [&](TestRun& run) {
          counting.failing.before = [](std::string_view action, const std::string& path) {
            if (action == "rename" && path.starts_with("out/")) throw Outage("no commit gets through");
          };
          counting.feed(run);
        },
        2);
    REQUIRE(counting.committed_lines("out").empty());
    counting.feed_the_rest();
    if (!dies_at(counting, nth, [&] { counting.run_to_end(3); })) break;
    resume_unless_finished(counting, 1);
    REQUIRE(counting.has_each_row_once());
  }
}

TEST_CASE("a crash at any file operation of a stop leaves a job that resumes") {
  for (int nth = 1;; ++nth) {
    CAPTURE(nth);
    Counting counting;
    counting.options.checkpoint_interval = 2s;
    if (!dies_at(counting, nth, [&] { counting.stop_half_way(); })) break;
    counting.run_to_end(3);
    REQUIRE(counting.has_each_row_once());
  }
}

TEST_CASE("a record behind the restored watermark is late, and its window does not fire again") {
  Counting counting;
  counting.push(at_each({1, 2, 15}));
  counting.crash_after_a_checkpoint(2);
  counting.push(at_each({3, 25}));
  counting.source.close();
  const Summary summary = counting.boot(GENERATE(1U, 2U, 5U)).finish();
  CHECK(counting.committed_lines("out") == Lines{"k [0,10) 2", "k [10,20) 1", "k [20,30) 1"});
  CHECK(counting.committed_lines("late") == Lines{"k"});
  CHECK(summary.read == 5);
  CHECK(summary.read_earlier == 3);
  CHECK(summary.late == 1);
}

TEST_CASE("the default late output and the rejected output hold each row once after a crash at any file operation") {
  for (int nth = 1;; ++nth) {
    CAPTURE(nth);
    Machine machine;
    machine.options.on_bad_record = OnBadRecord::reject;
    machine.disk.write("in.csv",
                       "key,value,time\nk,1,2024-01-01 00:00:15\nk,oops,2024-01-01 00:00:16\n"
                       "slow,1,2024-01-01 00:00:01\n");
    sum_per_window(machine.job.read(files<Event>("in.csv"), by_time().in_order()))
        .map(text_of)
        .write(files("out").text());
    const TestSource<Event> live;
    machine.job.read(live).write(discard());
    if (!dies_at(machine, nth, [&] { machine.boot(2).advance(1500ms); })) break;
    live.close();
    machine.boot(3).finish();
    REQUIRE(machine.committed_lines(".flow") == Lines{R"(in.csv:3: column "value": "oops" is not an integer)",
                                                      "k,oops,2024-01-01 00:00:16",
                                                      R"({"key":"slow","value":1,"time":"2024-01-01 00:00:01"})"});
    CHECK(machine.committed_lines("out").size() == 1);
  }
}

TEST_CASE("a rolling file is committed by the first checkpoint at which it is large or old enough") {
  const bool by_size = GENERATE(true, false);
  Counting counting(by_size ? files("out").roll(30, 1h) : files("out").roll(1 << 20, 1500ms));
  TestRun run = counting.boot();
  counting.feed(run);
  CHECK(counting.committed_lines("out").empty());
  counting.feed(run);
  CHECK(counting.committed_lines("out").size() == 4);
  counting.feed(run);
  CHECK(counting.committed_lines("out").size() == 4);
  run.stop();
  CHECK(counting.committed_lines("out").size() == 6);
}

TEST_CASE("a savepoint from before later output is refused, unless that is to be replaced or added to") {
  Counting counting;
  const std::string savepoint = counting.stop_half_way();
  counting.run_to_end(1);
  counting.options.from_savepoint = savepoint;
  CHECK_THROWS_WITH(counting.run_to_end(3), mentions("has had output since") && mentions("--overwrite"));
  CHECK(counting.has_each_row_once());

  counting.options.if_output_exists = IfOutputExists::overwrite;
  counting.run_to_end(3);
  CHECK(counting.has_each_row_once());

  counting.options.if_output_exists = IfOutputExists::append;
  counting.run_to_end(2);
  CHECK(counting.committed_lines("out").size() == 12);
  CHECK(counting.committed_lines("late") == Lines{"x", "y", "y"});
}

TEST_CASE("going back to a savepoint replaces later output exactly, through a crash at any file operation") {
  for (int nth = 1;; ++nth) {
    CAPTURE(nth);
    Counting counting;
    const std::string savepoint = counting.stop_half_way();
    counting.run_to_end(1);
    counting.options.from_savepoint = savepoint;
    counting.options.if_output_exists = IfOutputExists::overwrite;
    if (!dies_at(counting, nth, [&] { counting.run_to_end(2); })) break;
    counting.run_to_end(3);
    REQUIRE(counting.has_each_row_once());
  }
}

TEST_CASE("of two branches from one savepoint, the one that was overwritten is refused, whatever their numbers") {
  const int first_length = GENERATE(0, 1, 2);
  const int second_length = GENERATE(0, 1, 2, 3);
  CAPTURE(first_length, second_length);
  Counting counting;
  const std::string root = counting.stop_half_way();
  counting.options.if_output_exists = IfOutputExists::overwrite;
  const auto stop_after = [&](const std::string& from, int checkpoints) {
    counting.options.from_savepoint = from;
    counting.options.fresh = true;
    TestRun run = counting.boot(2);
    run.advance(checkpoints * 1100ms);
    return run.stop().savepoint;
  };
  const std::string overwritten = stop_after(root, first_length);
  const std::string kept = stop_after(root, second_length);
  const Lines before = counting.paths_below("out");

  counting.options.from_savepoint = overwritten;
  CHECK_THROWS_WITH(counting.run_to_end(1), mentions("no longer holds"));
  CHECK(counting.paths_below("out") == before);

  stop_after(kept, 1);
  counting.options.from_savepoint = GENERATE(false, true) ? root : kept;
  counting.run_to_end(2);
  CHECK(counting.has_each_row_once());
}

TEST_CASE("a job without a file sink does not repeat its late records by starting twice from one savepoint") {
  Machine machine;
  const TestSource<Event> live;
  sum_per_window(machine.job.read(live, by_time().in_order())).write(discard());
  for (const Event& event : at_each({15, 1})) live.push(event);
  machine.options.from_savepoint = machine.boot().stop().savepoint;
  live.push(at(2));
  live.close();
  const auto late_records = [&] {
    return std::ranges::count_if(machine.committed_lines(".flow"),
                                 [](const std::string& line) { return line.starts_with(R"({"key":"k")"); });
  };
  machine.boot().finish();
  CHECK_THROWS_WITH(machine.boot().finish(), mentions("has had output since") && mentions("--overwrite"));
  CHECK(late_records() == 2);
  machine.options.if_output_exists = IfOutputExists::overwrite;
  machine.boot().finish();
  CHECK(late_records() == 2);
}

TEST_CASE("an attempt that was given up before it started removes no late records, even if it may overwrite") {
  Machine machine;
  machine.options.if_output_exists = IfOutputExists::overwrite;
  const std::string part = "late/part-0000000000000001-2-0-000000-000000.txt";
  machine.disk.write(part, "of attempt 2\n");
  Environment real = real_environment();
  const OperatorContext stale{.task = {{JobId{1}, 1}, {}, 0},
                              .name = "late",
                              .options = machine.options,
                              .environment = {real.clock, real.random, machine.disk, real.output},
                              .warn = {},
                              .wake = {},
                              .recovery = {.owner = 1}};
  FileSink<std::string>({.folder = "late", .format = Format::text, .in_state_folder = true}).open(stale)->recover({});
  CHECK(machine.disk.find(part));
}

TEST_CASE("going back to a savepoint also replaces what the default late output has gained since") {
  Machine machine;
  const TestSource<Event> live;
  sum_per_window(machine.job.read(live, by_time().in_order())).map(text_of).write(files("out").text());
  for (const Event& event : at_each({15, 1})) live.push(event);
  machine.options.from_savepoint = machine.boot().stop().savepoint;
  machine.options.if_output_exists = IfOutputExists::overwrite;
  live.push(at(2));
  live.close();
  machine.boot().finish();
  machine.boot().finish();
  CHECK(std::ranges::count_if(machine.committed_lines(".flow"),
                              [](const std::string& line) { return line.starts_with(R"({"key":"k")"); }) == 2);
}

TEST_CASE("a crash while another run's output is being replaced never leaves the two mixed unasked") {
  for (int nth = 1;; ++nth) {
    CAPTURE(nth);
    Counting counting;
    counting.disk.write("out/part-00000000000000ab-1-0-000000-000000.txt", "of another run\n");
    counting.options.if_output_exists = IfOutputExists::overwrite;
    if (!dies_at(counting, nth, [&] { counting.stop_half_way(); })) break;
    counting.options.if_output_exists = IfOutputExists::refuse;
    try {
      counting.run_to_end(1);
    } catch (const Error& error) {
      CHECK_THAT(error.what(), mentions("--overwrite"));
      counting.options.if_output_exists = IfOutputExists::overwrite;
      counting.run_to_end(1);
    }
    REQUIRE(counting.has_each_row_once());
  }
}

TEST_CASE("going back to a copy of a checkpoint never leaves later output in place") {
  const bool rolls = GENERATE(false, true);
  Counting counting(rolls ? rolling() : files("out"));
  {
    TestRun run = counting.boot(2);
    counting.feed(run);
    for (const std::string& path : counting.paths_below(".flow")) {
      counting.disk.write("copy" + path.substr(path.rfind('/')), counting.disk.read(path));
    }
    counting.feed_the_rest();
    run.finish();
  }
  counting.options.from_savepoint = "copy";
  CHECK_THROWS_WITH(counting.run_to_end(1), mentions("has had output since"));
  counting.options.if_output_exists = IfOutputExists::overwrite;
  counting.run_to_end(1);
  CHECK(counting.has_each_row_once());
}

TEST_CASE("a run is not resumed once its output has been taken back to an earlier savepoint") {
  Counting counting;
  const std::string savepoint = counting.stop_half_way();
  counting.crash_after([&](TestRun& run) {
    counting.feed(run);
    run.advance(3s);
  });
  counting.options.from_savepoint = savepoint;
  counting.options.if_output_exists = IfOutputExists::overwrite;
  counting.crash_after([&](TestRun& run) {
    counting.failing.before = [](std::string_view action, const std::string& path) {
      if (action == "rename" && path.ends_with("/_metadata")) throw Outage("no checkpoint gets through");
    };
    run.advance(1100ms);
  });
  counting.options.from_savepoint = {};
  counting.options.if_output_exists = IfOutputExists::refuse;
  CHECK_THROWS_WITH(counting.run_to_end(1), mentions("no longer holds"));
}

TEST_CASE("an attempt from a savepoint leaves later output alone until it takes part in a checkpoint") {
  Machine machine;
  machine.options.from_savepoint = "saved";
  machine.options.if_output_exists = IfOutputExists::overwrite;
  // Job 2 has committed a part. Its first subtask may have yet to say so, and the late attempt may be its own.
  const auto [job, marker] =
      GENERATE(std::pair(1U, "out/.flow-0000000000000001-6-2"), std::pair(2U, "out/.flow-0000000000000001-5"));
  const std::string part = "out/part-0000000000000001-3-1-000005-000000.txt";
  machine.disk.write(part, "of attempt 3\n");
  machine.disk.write(marker, "");
  const Environment real = real_environment();
  const OperatorContext context{.task = {{JobId{job}, 2}, {}, 0},
                                .name = "write",
                                .options = machine.options,
                                .environment = {real.clock, real.random, machine.disk, real.output},
                                .warn = {},
                                .wake = {},
                                .recovery = {.owner = 1, .checkpoint = CheckpointId{5}, .attempt = 1}};
  const auto writer = FileSink<std::string>({.folder = "out", .format = Format::text}).open(context);
  writer->recover({});
  CHECK(machine.disk.find(part));
  CHECK(machine.disk.find(marker));

  writer->prepare({.id = CheckpointId{7}});
  CHECK_FALSE(machine.disk.find(part));
}

TEST_CASE("a run resumes after its committed files were taken away, but not after their folder was emptied") {
  const bool emptied = GENERATE(false, true);
  Counting counting;
  counting.stop_half_way();
  for (const std::string& path : counting.paths_below("out")) {
    if (emptied || !path.starts_with("out/.")) counting.disk.remove(path);
  }
  if (emptied) {
    CHECK_THROWS_WITH(counting.run_to_end(1), mentions("out no longer holds") && mentions("--fresh"));
  } else {
    counting.run_to_end(1);
    CHECK(counting.committed_lines("out").size() == 4);
  }
}

TEST_CASE("two runs cannot share a state folder") {
  Counting counting;
  TestRun first = counting.boot();
  CHECK_THROWS_WITH(counting.boot(), mentions("already running"));
  counting.feed_the_rest();
  first.finish();
  CHECK(counting.has_each_row_once());
}

TEST_CASE("a disk that fills at any point ends the job with that cause, and the same job then gives each row once") {
  for (int room = 0;; ++room) {
    CAPTURE(room);
    Counting counting;
    int writes = 0;
    counting.failing.before = [&](std::string_view action, const std::string& path) {
      if ((action == "write" || action == "create") && ++writes > room)
        throw Error("cannot write " + path + ": No space left on device");
    };
    try {
      counting.run_to_end(2);
      REQUIRE(writes <= room);
      break;
    } catch (const Error& error) {
      CHECK_THAT(error.what(), mentions("No space left on device"));
    }
    counting.failing.before = {};
    counting.run_to_end(1);
    REQUIRE(counting.has_each_row_once());
  }
}

TEST_CASE("a brief outage at any file operation of a running job costs no row and repeats none") {
  const bool rolls = GENERATE(false, true);
  for (int nth = 1;; ++nth) {
    CAPTURE(rolls, nth);
    Counting counting(rolls ? rolling() : files("out"));
    int operations = 0;
    TestRun run = counting.boot(2);
    counting.failing.before = [&](std::string_view, const std::string&) {
      if (++operations == nth) throw Outage("the disk does not answer");
    };
    counting.feed(run);
    counting.feed(run);
    counting.feed_the_rest();
    REQUIRE(run.finish().status == JobStatus::finished);
    REQUIRE(counting.has_each_row_once());
    counting.failing.before = {};
    if (operations < nth) break;
  }
}

TEST_CASE("an outage is retried, less and less often, for as long as it lasts") {
  Counting counting;
  TestRun run = counting.boot(2);
  counting.feed(run);
  int tries = 0;
  counting.on_event = [&](const Event&) {
    ++tries;
    throw Outage("the price list does not answer");
  };
  counting.feed_the_rest();
  run.advance(10s);
  CHECK(std::exchange(tries, 0) > 5);
  run.advance(10min);
  CHECK(tries >= 55);
  CHECK(tries <= 65);
  counting.on_event = [](const Event&) {};
  CHECK(run.finish().status == JobStatus::finished);
  CHECK(counting.has_each_row_once());
}

TEST_CASE("an exception that is thrown once restarts the job, with exact results in files and containers") {
  const bool collects = GENERATE(false, true);
  const std::int64_t second = GENERATE(1, 13, 31, 41);
  Counting counting;
  Lines collected;
  if (collects) counting.rows->write(collect(collected));
  bool thrown = false;
  counting.on_event = [&](const Event& event) {
    if (event.time == Timestamp::from_seconds(second) && !std::exchange(thrown, true)) throw std::runtime_error("odd");
  };
  const Summary summary = counting.run_to_end(2);
  CHECK(counting.has_each_row_once());
  CHECK(summary.read == 13);
  CHECK(summary.written == (collects ? 16U : 8U));
  CHECK(std::ranges::count_if(summary.warnings,
                              [](const std::string& text) { return text.contains("starts again"); }) == 1);
  std::ranges::sort(collected);
  if (collects) CHECK(collected == counting.committed_lines("out"));
}

TEST_CASE("an exception that is always thrown ends the job with its cause, and the mended job resumes") {
  const bool same_words = GENERATE(true, false);
  Counting counting;
  int throws = 0;
  counting.on_event = [&](const Event& event) {
    if (event.key == "d") throw std::runtime_error("no price " + std::to_string(++throws * (same_words ? 0 : 1)));
  };
  CHECK_THROWS_WITH(counting.run_to_end(2), mentions("no price"));
  CHECK(throws == (same_words ? 2 : 4));
  counting.on_event = [](const Event&) {};
  CHECK(counting.run_to_end(1).read_earlier == 8);
  CHECK(counting.has_each_row_once());
}

}  // namespace
}  // namespace flow::test
