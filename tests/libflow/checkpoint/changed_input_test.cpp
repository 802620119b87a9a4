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

TEST_CASE("a row that was appended to a file that had been read to its end is never passed over in silence") {
  Copying copying(false, GENERATE(1U << 20, 700U));
  copying.crash_near_row(row_count);
  copying.rows.push_back(at(row_count, "appended"));
  copying.write_rows();
  copying.pace.close();
  const Summary summary = copying.boot().finish();
  REQUIRE(summary.warnings.size() == 1);
  CHECK_THAT(summary.warnings[0], mentions("in.csv has grown"));
  CHECK(copying.committed_lines("out").size() == row_count);
}

TEST_CASE("a file that was added to the input folder is never passed over in silence") {
  Machine machine;
  machine.write_events("in/old.csv", at_each({1}));
  machine.write_events("in/empty.csv", {});
  const TestSource<Event> live;
  machine.job.read(files<Event>("in")).write(files("out"));
  machine.job.read(live).write(discard());
  machine.crash_after_a_checkpoint();
  machine.write_events("in/new.csv", at_each({2}));
  live.close();
  const Summary summary = machine.boot().finish();
  REQUIRE(summary.warnings.size() == 1);
  CHECK_THAT(summary.warnings[0], mentions("left out, such as in/new.csv"));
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
