#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view one_bad_line = R"({"key":"a","value":1,"time":0}
{oops
{"key":"b","value":2,"time":0}
)";

struct FileJob : Sandbox {
  /// Each test runs once for each of these.
  FileJob() { options.parallelism = GENERATE(1U, 3U); }

  Events read_sorted(const FileSource<Event>& source) {
    Events events;
    job.read(source).write(collect(events));
    finish();
    std::ranges::sort(events);
    return events;
  }

  /// Runs a new job that writes the lines, and fails at one that says so.
  void write_lines(const Lines& lines, const FileTarget& target = files("out")) {
    options.batch_size = 1;
    job = Job();
    const auto stream = job.read(range(lines)).rebalance();
    stream.write(target.text());
    stream.write(callback([](const std::string& line) {
      if (line == "fail") throw Error("told to");
    }));
    finish();
  }

  /// The folder in which a run has kept records aside.
  static std::string destination(const Summary& summary, OutputRole role) {
    return std::ranges::find(summary.outputs, role, &Summary::Output::role)->destination;
  }
};

TEST_CASE_METHOD(FileJob, "a bad row stops the job with its file and line, and nothing is committed") {
  disk.write("in.jsonl", one_bad_line);
  job.read(files<Event>("in.jsonl")).write(files("out"));
  CHECK_THROWS_WITH(finish(), mentions("in.jsonl:2: ") && mentions("--on-bad-record=reject"));
  CHECK(paths_below("out").empty());
}

TEST_CASE_METHOD(FileJob, "by choice, a bad row is kept raw in the state folder, beside its cause") {
  options.on_bad_record = OnBadRecord::reject;
  disk.write("in.jsonl", one_bad_line);
  job.read(files<Event>("in.jsonl")).write(files("out"));
  const Summary summary = finish();
  CHECK(summary.read == 3);
  CHECK(summary.written == 2);
  CHECK(summary.rejected == 1);
  CHECK(committed_lines("out").size() == 2);
  CHECK(committed_lines(destination(summary, OutputRole::rejected)) == Lines{"{oops"});
  const Lines kept = committed_lines(".flow");
  REQUIRE(kept.size() == 2);
  CHECK_THAT(kept[0], mentions("in.jsonl:2: "));
}

TEST_CASE_METHOD(FileJob, "a job that reads its rejected rows gets each once, and keeps none in its state folder") {
  options.on_bad_record = OnBadRecord::reject;
  disk.write("in/a.csv", "key,value,time\nk,12 pcs,0\nk,1,0\n");
  write_events("in/b.csv", {at(1)});
  std::vector<BadRecord> rejected;
  const auto events = job.read(files<Event>("in"), by_time().in_order());
  events.write(discard());
  events.rejected().write(collect(rejected));
  CHECK(finish().rejected == 1);
  CHECK(rejected == std::vector<BadRecord>{{"in/a.csv", 2, "value", "\"12 pcs\" is not an integer", "k,12 pcs,0"}});
  CHECK_FALSE(disk.find(".flow"));
}

TEST_CASE_METHOD(
    FileJob,
    "a function that throws on one value gets one more try, then stops the job with operator, cause, file and line") {
  options.on_bad_record = GENERATE(OnBadRecord::stop, OnBadRecord::reject);
  write_events("in/a.csv", at_each({1, 2}));
  Events events(500, at(3));
  events[400].value = 13;
  write_events("in/b.csv", events);
  int throws = 0;
  const auto check = [&throws](const Event& event) {
    throws += event.value == 13 ? 1 : 0;
    return event.value != 13 ? event.value : throw std::runtime_error("unlucky");
  };
  const auto shuffled = job.read(files<Event>("in").split_bytes(2000), by_time()).rebalance().filter(&Event::value);
  SECTION("in a map") { shuffled.map(check).name("mine").write(discard()); }
  SECTION("in a sink") { shuffled.write(callback(check)).name("mine"); }
  SECTION("in an aggregate") {
    shuffled.key_by(&Event::key).window(tumbling(10s)).aggregate(sum(check)).name("mine").write(discard());
  }
  SECTION("in a key") { shuffled.key_by(check).window(tumbling(10s)).aggregate(count()).name("mine").write(discard()); }
  SECTION("in a timestamp") {
    const auto time_of = [check](const Event& event) { return Timestamp::from_seconds(check(event)); };
    shuffled.assign_timestamps(event_time(time_of)).name("mine").write(discard());
  }
  CHECK_THROWS_WITH(finish(), "in/b.csv:402: \"mine\" failed: unlucky");
  CHECK(throws == 2);
}

TEST_CASE_METHOD(FileJob, "an input that does not exist is named") {
  CHECK_THROWS_WITH(read_sorted(files<Event>("absent.csv")), mentions("absent.csv"));
}

TEST_CASE_METHOD(FileJob, "late records that the job does not read are kept in its state folder, run after run") {
  options.state_dir = "state";
  sum_per_window(read_events(job, at_each({1, 15, 2}))).write(discard());
  const Summary summary = finish();
  const std::string folder = destination(summary, OutputRole::late);
  CHECK(committed_lines(folder) == Lines{R"({"key":"k","value":1,"time":"1970-01-01 00:00:02"})"});
  CHECK_THAT(to_string(summary), mentions("late     1  to state/job-"));
  finish();
  CHECK(committed_lines(folder).size() == 1);
  CHECK(committed_lines("state").size() == 2);
}

TEST_CASE_METHOD(FileJob, "a job with nothing to keep makes no state folder") {
  options.on_bad_record = OnBadRecord::reject;
  SECTION("nothing is late") { sum_per_window(read_events(job, at_each({1, 15}))).write(discard()); }
  SECTION("late records are dropped by choice") {
    const auto totals = sum_per_window(read_events(job, at_each({1, 15, 2})));
    totals.write(discard());
    totals.late().write(discard());
  }
  finish();
  CHECK_FALSE(disk.find(".flow"));
}

TEST_CASE_METHOD(FileJob, "a second run into one folder is refused, unless it is told to append or overwrite") {
  write_lines({"a", "b", "c"});
  Lines expected{"a", "b", "c"};
  SECTION("refused") { CHECK_THROWS_WITH(write_lines({"d"}), mentions("--overwrite") && mentions("--append")); }
  SECTION("appended") {
    SECTION("by the option") {
      options.if_output_exists = IfOutputExists::append;
      write_lines({"d"});
    }
    SECTION("by the sink") { write_lines({"d"}, files("out").append()); }
    expected.emplace_back("d");
  }
  SECTION("overwritten") {
    SECTION("by the option") {
      options.if_output_exists = IfOutputExists::overwrite;
      write_lines({"d"});
    }
    SECTION("by the sink") { write_lines({"d"}, files("out").overwrite()); }
    expected = {"d"};
  }
  SECTION("overwritten with nothing") {
    write_lines({}, files("out").overwrite());
    expected = {};
  }
  CHECK(committed_lines("out") == expected);
}

TEST_CASE_METHOD(FileJob, "a run that fails leaves its folder as it was, even if it was to overwrite it") {
  Lines failing(200, "new");
  failing.emplace_back("fail");
  CHECK_THROWS_AS(write_lines(failing), JobFailed);
  CHECK(paths_below("out").empty());

  write_lines({"old"});
  const Lines before = paths_below("out");
  options.if_output_exists = GENERATE(IfOutputExists::append, IfOutputExists::overwrite);
  CHECK_THROWS_AS(write_lines(failing), JobFailed);
  CHECK(paths_below("out") == before);
  CHECK(committed_lines("out") == Lines{"old"});
}

TEST_CASE_METHOD(FileJob, "overwriting removes only files that flow wrote") {
  disk.write("out/notes.txt", "mine\n");
  write_lines({"a"}, files("out").overwrite());
  CHECK(committed_lines("out") == Lines{"a", "mine"});
}

TEST_CASE_METHOD(FileJob, "a running job's files start with a dot, shut others out, and go when it is canceled") {
  const TestSource<Event> source;
  job.read(source).write(files("out"));
  TestRun run = start();
  source.push(at(1));
  run.settle();
  CHECK(paths_below("out").size() == 1);
  CHECK(committed_lines("out").empty());
  CHECK_THROWS_WITH(finish(), mentions("the same job is already running"));
  options.state_dir = "elsewhere";
  CHECK_THROWS_WITH(finish(), mentions("another job or sink is writing to out"));
  CHECK(paths_below("out").size() == 1);
  run.cancel();
  CHECK(paths_below("out").empty());
}

TEST_CASE_METHOD(FileJob, "what a job writes to files, another reads back") {
  Events events;
  for (int index = 0; index < 3000; ++index) events.push_back(at(index, "a \"b\",\nc", index));
  const FileTarget target = GENERATE(files("out"), files("out").csv(), files("out").csv().header(false));
  read_events(job, events).rebalance().write(target);
  CHECK(finish().written == 3000);
  // A part for each subtask, and the file that names their owner.
  CHECK(paths_below("out").size() == options.parallelism + 1);
  job = Job();
  CHECK(read_sorted(files<Event>("out")) == events);
}

TEST_CASE_METHOD(FileJob, "a CSV file as a spreadsheet saves it is read whole, wherever it is split") {
  std::string text = "\xEF\xBB\xBF\"Key\",\"Value\",\"Time\"\r\n";
  Events expected;
  for (int index = 0; index < 300; ++index) {
    // The lines within the quotes look like rows.
    expected.push_back(at(index, "x, \"y\"\nk,1,0\nk,2,0\n", index));
    text += "\"x, \"\"y\"\"\r\nk,1,0\r\nk,2,0\r\n\"," + std::to_string(index) + "," + to_string(expected.back().time) +
            "\r\n";
  }
  disk.write("export.csv", text + "\r\n");
  CHECK(read_sorted(files<Event>("export.csv").split_bytes(GENERATE(37, 1000, 1'000'000))) == expected);
}

TEST_CASE_METHOD(FileJob, "the usual spellings of a time are all read") {
  disk.write("in.csv",
             "key,value,time\na,0,2024-01-01 00:00:00\nb,0,2024-01-01T00:00:00.123456Z\n"
             "c,0,2024-01-01T02:00:00+02:00\nd,0,2024-01-01T02:00:00+0200\n");
  const Timestamp new_year = Timestamp::from_seconds(1'704'067'200);
  CHECK(read_sorted(files<Event>("in.csv")) ==
        Events{{"a", 0, new_year}, {"b", 0, new_year + 123ms}, {"c", 0, new_year}, {"d", 0, new_year}});
}

TEST_CASE_METHOD(FileJob, "a date that could mean two days asks for its format") {
  disk.write("in.csv", "key,value,time\nk,0,03/04/2024\n");
  SECTION("without it") {
    CHECK_THROWS_WITH(read_sorted(files<Event>("in.csv")), mentions("in.csv:2: ") && mentions("time_format"));
  }
  SECTION("with it") {
    CHECK(read_sorted(files<Event>("in.csv").time_format("%d/%m/%Y")) ==
          Events{{"k", 0, parse_timestamp("2024-04-03")}});
  }
}

TEST_CASE_METHOD(FileJob, "the job's time zone says how times without one are read, and how all are written") {
  options.time_zone = TimeZone::named("Europe/Copenhagen");
  disk.write("in.csv", "key,value,time\nlocal,0,2024-07-01 12:00:00\nutc,0,2024-07-01T12:00:00Z\n");
  job.read(files<Event>("in.csv")).write(files("out").csv().header(false));
  CHECK(read_sorted(files<Event>("in.csv")).at(0).time == parse_timestamp("2024-07-01T10:00:00Z"));
  CHECK(committed_lines("out") == Lines{"local,0,2024-07-01 12:00:00", "utc,0,2024-07-01 14:00:00"});
}

TEST_CASE_METHOD(FileJob, "an output that the next run would read as input is refused") {
  write_events("in/a.csv", {at(1)});
  job.read(files<Event>(GENERATE("in", "in/", "./in", "."))).write(files(GENERATE("in", "in/", "in/a/b", "x/../in/a")));
  CHECK_THROWS_WITH(finish(), mentions("lies within the input"));
}

TEST_CASE_METHOD(FileJob, "an output may lie beside the input, above it, or where the reader does not look") {
  write_events("data/in/a.csv", {at(1)});
  job.read(files<Event>("data/in")).write(files(GENERATE("data/in2", "data", "data/in/_out", "data/in/a/.out")));
  CHECK(finish().written == 1);
}

TEST_CASE_METHOD(FileJob, "an input without records earns a warning") {
  disk.create_folder("in", FolderAccess::usual);
  if (GENERATE(false, true)) write_events("in/a.csv", {});
  job.read(files<Event>("in")).write(discard());
  CHECK(finish().warnings == Lines{"in holds no records"});
}

}  // namespace
}  // namespace flow::test
