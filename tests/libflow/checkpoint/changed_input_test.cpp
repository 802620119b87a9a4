#include "libflow/formats/file_splits.hpp"
#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr int row_count = 200;

/// Copies the keys of a file's rows. A live source that it is aligned with says how far it may read.
struct Copying : Machine {
  Copying(bool json, std::uint64_t split_bytes) : json(json) {
    for (int row = 0; row < row_count; ++row) rows.push_back(at(row, "row" + std::to_string(1000 + row)));
    write_rows();
    options.batch_size = 1;
    const auto time = by_time().align(1s);
    job.read(files<Event>(path()).split_bytes(split_bytes), time.in_order())
        .map([](const Event& event) { return event.key; })
        .write(files("out").text());
    job.read(pace, time.source_watermarks()).write(discard());
  }

  std::string path() const { return json ? "in.jsonl" : "in.csv"; }

  void write_rows() {
    if (!json) return write_events(path(), rows);
    std::string text;
    for (const Event& row : rows)
      text += R"({"key":")" + row.key + R"(","value":1,"time":")" + to_string(row.time) + "\"}\n";
    disk.write(path(), text);
  }

  void crash_near_row(int row) {
    pace.push_watermark(Timestamp::from_seconds(row));
    crash_after_a_checkpoint();
    REQUIRE(std::ssize(committed_lines("out")) >= row);
    REQUIRE(std::ssize(committed_lines("out")) < row + 20);
  }

  void resume() {
    pace.close();
    boot(2).finish();
  }

  Lines keys() const {
    Lines keys;
    for (const Event& row : rows) keys.push_back(row.key);
    std::ranges::sort(keys);
    return keys;
  }

  bool json;
  Events rows;
  TestSource<Event> pace;
};

using Edit = void (*)(Events& rows, std::size_t row);

constexpr std::array<Edit, 6> edits{
    [](Events& rows, std::size_t row) { rows[row].key[0] = 'R'; },
    [](Events& rows, std::size_t row) { rows[row].key += "-longer"; },
    [](Events& rows, std::size_t row) { rows[row].key = "r"; },
    [](Events& rows, std::size_t row) { rows.erase(rows.begin() + static_cast<int>(row), rows.end() - 30); },
    [](Events& rows, std::size_t row) {
      rows.insert(rows.begin() + static_cast<int>(row), {"new", 1, rows[row].time});
    },
    // The rows between these two move, and the file keeps its size.
    [](Events& rows, std::size_t row) {
      rows[row].key.erase(0, 2);
      rows.back().key += "++";
    },
};

TEST_CASE("an edit to what was already read is refused, naming the file, until it is undone") {
  Copying copying(GENERATE(false, true), GENERATE(1U << 20, 700U));
  copying.crash_near_row(60);
  const Lines before = copying.committed_lines("out");
  const Events original = copying.rows;
  for (const std::size_t row : {0, 55}) {
    for (const Edit edit : edits) {
      edit(copying.rows, row);
      copying.write_rows();
      CHECK_THROWS_WITH(copying.resume(), mentions(copying.path() + " has changed") && mentions("--fresh"));
      CHECK(copying.committed_lines("out") == before);
      copying.rows = original;
    }
  }
  copying.write_rows();
  copying.resume();
  CHECK(copying.committed_lines("out") == copying.keys());
}

TEST_CASE("an edit to what was not yet read is taken in") {
  const auto [json, split_bytes, edit] =
      std::tuple{GENERATE(false, true), GENERATE(1U << 20, 700U), GENERATE(Catch::Generators::range(0, 6))};
  CAPTURE(json, split_bytes, edit);
  Copying copying(json, split_bytes);
  copying.crash_near_row(30);
  edits.at(edit)(copying.rows, 90);
  copying.write_rows();
  SECTION("at once") {}
  SECTION("through another crash and another edit") {
    copying.crash_near_row(50);
    edits.at(GENERATE(1, 2))(copying.rows, 80);
    copying.write_rows();
  }
  copying.resume();
  CHECK(copying.committed_lines("out") == copying.keys());
}

TEST_CASE("a row that was appended to an unfinished file is read") {
  Copying copying(GENERATE(false, true), GENERATE(1U << 20, 700U));
  copying.crash_near_row(60);
  copying.rows.push_back(at(row_count, "appended"));
  copying.write_rows();
  copying.resume();
  CHECK(copying.committed_lines("out") == copying.keys());
}

TEST_CASE("rows that were appended to a file that had been read to its end are read, through any number of resumes") {
  Copying copying(GENERATE(false, true), GENERATE(1U << 20, 700U));
  copying.crash_near_row(row_count);
  for (const char* key : {"appended", "again"}) {
    copying.rows.push_back(at(row_count, key));
    copying.write_rows();
    copying.crash_after_a_checkpoint(2);
  }
  copying.resume();
  CHECK(copying.committed_lines("out") == copying.keys());
}

/// Copies the lines of a folder, beside a live source that keeps the job from finishing.
struct CopyingFolder : Machine {
  CopyingFolder() {
    job.read(files<std::string>("in")).write(files("out").text());
    job.read(live).write(discard());
  }

  Lines resume() {
    live.close();
    const Summary summary = boot(3).finish();
    CHECK(summary.warnings.empty());
    return committed_lines("out");
  }

  TestSource<Event> live;
};

TEST_CASE("files that were added to the input folder are read, and those that were renamed are not read again") {
  CopyingFolder copying;
  copying.disk.write("in/a.log", "a\n");
  copying.disk.write("in/b.log", "bb\n");
  copying.disk.write("in/empty.log", "");
  copying.crash_after_a_checkpoint();
  copying.disk.write("in/done/new.log", "new\n");
  copying.disk.write("in/empty.log", "filled\n");
  copying.disk.rename("in/a.log", "in/done/a.log");
  copying.disk.rename("in/b.log", "in/c.log");
  SECTION("at once") {}
  SECTION("through another crash") { copying.crash_after_a_checkpoint(2); }
  CHECK(copying.resume() == Lines{"a", "bb", "filled", "new"});
}

TEST_CASE("a last row without a line end may be followed by others, but not made longer") {
  CopyingFolder copying;
  copying.disk.write("in/a.log", "one");
  copying.crash_after_a_checkpoint();
  copying.disk.write("in/a.log", "ones\n");
  CHECK_THROWS_WITH(copying.resume(), mentions("in/a.log has changed"));
  copying.disk.write("in/a.log", GENERATE("one\ntwo", "one\r\ntwo\r\n"));
  CHECK(copying.resume() == Lines{"one", "two"});
}

TEST_CASE("added rows are late for windows that the end of the input had fired, and still count in keyed state") {
  Machine machine;
  machine.write_events("in/old.csv", {at(1, "a", 1), at(2, "a", 2)});
  const auto keyed = machine.job.read(files<Event>("in"), by_time().in_order()).key_by(&Event::key);
  const auto sums = keyed.window(tumbling(10s)).aggregate(sum(&Event::value));
  sums.map([](const auto& row) { return std::to_string(row.value); }).write(files("sums").text());
  sums.late().map([](const Event& event) { return std::to_string(event.value); }).write(files("late").text());
  keyed.reduce([](Event total, const Event& next) { return Event{total.key, total.value + next.value, next.time}; })
      .map([](const Event& event) { return std::to_string(event.value); })
      .write(files("running").text());
  const TestSource<Event> live;
  machine.job.read(live).write(discard());
  machine.crash_after_a_checkpoint();
  machine.write_events("in/new.csv", {at(3, "a", 4)});
  live.close();
  machine.boot(2).finish();
  CHECK(machine.committed_lines("sums") == Lines{"3"});
  CHECK(machine.committed_lines("late") == Lines{"4"});
  CHECK(machine.committed_lines("running") == Lines{"1", "3", "7"});
}

TEST_CASE("an edit of the same size that puts quotes around a cut between splits is taken in") {
  Copying copying(false, 700U);
  copying.crash_near_row(30);
  std::string text = copying.disk.read("in.csv");
  const std::uint64_t cut =
      list_file_splits(copying.disk, {.path = "in.csv", .split_bytes = 700}, schema_of<Event>(), {}).at(5).begin;
  const std::size_t row = text.rfind('\n', cut - 2) + 1;
  const auto number = static_cast<std::size_t>(std::stoi(text.substr(row + 3, 4)) - 1000);
  // The row before the cut becomes the start of the next one's key.
  const std::string first_line(cut - row - 2, 'q');
  text.replace(row, cut - row + 7, '"' + first_line + "\nsecond\"");
  copying.disk.write("in.csv", text);
  copying.rows[number].key = first_line;
  copying.rows[number + 1].key = "second";
  copying.resume();
  CHECK(copying.committed_lines("out") == copying.keys());
}

TEST_CASE("a changed header is refused") {
  Copying copying(false, GENERATE(1U << 20, 700U));
  copying.crash_near_row(60);
  copying.disk.write("in.csv", copying.disk.read("in.csv").replace(0, 9, "value,key"));
  CHECK_THROWS_WITH(copying.resume(), mentions("in.csv has changed"));
}

TEST_CASE("a file may be moved away once it has been read to its end, and no sooner") {
  const bool finished = GENERATE(false, true);
  Copying copying(false, GENERATE(1U << 20, 700U));
  copying.crash_near_row(finished ? row_count : 60);
  copying.disk.remove("in.csv");
  if (finished) {
    copying.resume();
    CHECK(copying.committed_lines("out") == copying.keys());
  } else {
    CHECK_THROWS_WITH(copying.resume(), mentions("in.csv"));
  }
}

TEST_CASE("a run in another time zone does not resume unasked") {
  Copying copying(false, 1U << 20);
  copying.crash_near_row(60);
  copying.options.time_zone = TimeZone::named("Europe/Copenhagen");
  CHECK_THROWS_WITH(copying.resume(), mentions("-s .flow/") && mentions("--fresh"));
}

}  // namespace
}  // namespace flow::test
