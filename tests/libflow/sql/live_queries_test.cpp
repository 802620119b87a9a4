// Queries whose records and wall clock move by hand: processing time, expiry, and savepoints.

#include <flow/sql.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;
using Change = sql::Changed<std::string>;

/// Runs a query of one column over `l` and `r`, which have the columns of an `Event`. `pl` and `pr` add `now`.
struct LiveQuery : Sandbox {
  void start(const std::string& select, std::uint32_t parallelism = 1) {
    sql::Tables tables(job);
    const auto add = [&](const std::string& name, const TestSource<Event>& source) {
      tables.add(name, job.read(source, by_time().in_order()), "time");
      tables.execute("CREATE VIEW p" + name + " AS SELECT *, PROCTIME() AS now FROM " + name);
    };
    add("l", left);
    if (select.contains("JOIN")) add("r", right);
    tables.execute(settings);
    tables.changes<std::string>("SELECT CAST(x AS STRING) FROM (" + select + ") AS t (x)").write(out);
    options.parallelism = parallelism;
    run.emplace(job, TestOptions{.options = options, .now = now, .files = &disk});
  }

  void stop() {
    options.from_savepoint = run->stop().savepoint;
    now = run->now();
    run.reset();
    job = Job();
  }

  void feed(const TestSource<Event>& side, const Events& events) {
    for (const Event& event : events) side.push(event);
    run->settle();
  }

  /// Such as `+3`, since the last call.
  Lines changes() const {
    Lines lines;
    for (const auto& [change, row] : out.take()) lines.push_back((sql::adds(change) ? "+" : "-") + row);
    return lines;
  }

  std::string settings;
  TestSource<Event> left;
  TestSource<Event> right;
  TestSink<Change> out;
  Timestamp now = TestOptions().now;
  std::optional<TestRun> run;
};

TEST_CASE_METHOD(LiveQuery, "a window in processing time closes by the clock, also after a restore") {
  const std::string query = "SELECT SUM(value) FROM pl GROUP BY key, TUMBLE(now, INTERVAL '1' MINUTE)";
  start(query);
  feed(left, {at(500, "k", 1), at(1, "k", 2)});
  run->advance(30s);
  stop();
  start(query, 3);
  feed(left, {at(1000, "k", 4)});
  run->advance(20s);
  CHECK(changes().empty());
  run->advance(11s);
  CHECK(changes() == Lines{"+7"});
}

TEST_CASE_METHOD(LiveQuery, "a day in processing time ends at the job's own midnight") {
  options.time_zone = TimeZone::named("America/New_York");
  now = now + 5h - 10s;
  start("SELECT window_end FROM TUMBLE(TABLE pl, DESCRIPTOR(now), INTERVAL '1' DAY) GROUP BY window_start, window_end");
  feed(left, {at(1)});
  run->advance(9s);
  CHECK(changes().empty());
  run->advance(2s);
  CHECK(changes() == Lines{"+2030-01-01 00:00:00.000"});
}

TEST_CASE_METHOD(LiveQuery, "an interval join in processing time gives a row without a partner when its time is up") {
  start(R"(SELECT pl.key || COALESCE(pr.key, '?') FROM pl LEFT JOIN pr
           ON pl.value = pr.value AND pr.now BETWEEN pl.now AND pl.now + INTERVAL '10' SECOND)");
  feed(left, {at(0, "a", 1), at(0, "b", 2)});
  run->advance(5s);
  feed(right, {at(0, "x", 1)});
  CHECK(changes() == Lines{"+ax"});
  run->advance(6s);
  feed(right, {at(0, "y", 2)});
  CHECK(changes() == Lines{"+b?"});
}

TEST_CASE_METHOD(LiveQuery, "by processing time, the row that arrives last replaces the one before at once") {
  start("SELECT value FROM pl QUALIFY ROW_NUMBER() OVER (PARTITION BY key ORDER BY now DESC) = 1");
  feed(left, {at(9, "k", 5), at(1, "k", 3)});
  CHECK(changes() == Lines{"+5", "-5", "+3"});
}

TEST_CASE_METHOD(LiveQuery, "OVER in processing time answers at once, and its frame follows the clock") {
  start("SELECT SUM(value) OVER (ORDER BY now RANGE INTERVAL '10' SECOND PRECEDING) FROM pl");
  for (const std::int64_t value : {1, 2, 4}) {
    feed(left, {at(0, "k", value)});
    run->advance(6s);
  }
  CHECK(changes() == Lines{"+1", "+3", "+6"});
}

TEST_CASE_METHOD(LiveQuery, "a key is forgotten once it has had no row for the TTL, counted across a restore") {
  settings = "SET 'table.exec.state.ttl' = '10 seconds';";
  const std::string query = "SELECT COUNT(*) FROM l GROUP BY key";
  start(query);
  for (int row = 0; row < 3; ++row) {
    feed(left, {at(0)});
    run->advance(7s);
  }
  CHECK(changes() == Lines{"+1", "-1", "+2", "-2", "+3"});
  stop();
  start(query, 2);
  run->advance(4s);
  feed(left, {at(0)});
  CHECK(changes() == Lines{"+1"});
}

TEST_CASE_METHOD(LiveQuery, "de-duplication gives a busy key's first row again after each TTL") {
  settings = "SET 'table.exec.state.ttl' = '10 seconds';";
  start("SELECT value FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY key ORDER BY now) AS n FROM pl) WHERE n = 1");
  for (std::int64_t value = 0; value < 7; ++value) {
    feed(left, {at(0, "k", value)});
    run->advance(4s);
  }
  CHECK(changes() == Lines{"+0", "+3", "+6"});
}

TEST_CASE_METHOD(LiveQuery, "each row of a busy key leaves a regular join after the TTL, counted across a restore") {
  settings = "SET 'table.exec.state.ttl' = '10 seconds';";
  const std::string query = "SELECT l.value FROM l JOIN r ON l.key = r.key";
  start(query);
  for (std::int64_t value = 0; value < 3; ++value) {
    feed(left, {at(0, "k", value)});
    run->advance(4s);
  }
  stop();
  start(query, 2);
  feed(right, {at(0)});
  CHECK(changes() == Lines{"+1", "+2"});
}

std::string mini_batches_of(int rows) {
  return "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.allow-latency' = '2 s';"
         "SET 'table.exec.mini-batch.size' = '" +
         std::to_string(rows) + "';";
}

TEST_CASE_METHOD(LiveQuery, "a mini-batch gives one update for each key when it is full or its latency has passed") {
  settings = mini_batches_of(3);
  start("SELECT SUM(value) FROM l GROUP BY key");
  feed(left, {at(0, "k", 1), at(0, "k", 2), at(0, "k", 4), at(0, "k", 8)});
  CHECK(changes() == Lines{"+7"});
  run->advance(1s);
  feed(left, {at(0, "k", 16)});
  CHECK(changes().empty());
  run->advance(1s);
  CHECK(changes() == Lines{"-7", "+31"});
}

TEST_CASE_METHOD(LiveQuery, "a savepoint ends a mini-batch, and restores without them") {
  settings = mini_batches_of(100);
  const std::string query = "SELECT value FROM pl QUALIFY ROW_NUMBER() OVER (PARTITION BY key ORDER BY now DESC) = 1";
  start(query);
  feed(left, {at(0, "k", 1), at(0, "k", 2)});
  stop();
  CHECK(changes() == Lines{"+2"});
  settings.clear();
  start(query, 2);
  feed(left, {at(0, "k", 3)});
  CHECK(changes() == Lines{"-2", "+3"});
}

TEST_CASE_METHOD(LiveQuery, "a key outlives its TTL until its mini-batch has ended") {
  settings = mini_batches_of(100) + "SET 'table.exec.state.ttl' = '3 s';";
  start("SELECT COUNT(*) FROM l GROUP BY key");
  for (const Duration pause : {2500ms, 2500ms, 3500ms, 2500ms}) {
    feed(left, {at(0)});
    run->advance(pause);
  }
  CHECK(changes() == Lines{"+1", "-1", "+2", "-2", "+3", "+1"});
}

TEST_CASE_METHOD(LiveQuery, "different values that wait to be counted are in a savepoint") {
  const std::string query = "SELECT COUNT(DISTINCT value) FROM l GROUP BY key, TUMBLE(`time`, INTERVAL '1' MINUTE)";
  start(query);
  feed(left, {at(0, "k", 1), at(1, "k", 2), at(2, "k", 1)});
  stop();
  start(query, 2);
  feed(left, {at(3, "k", 2), at(4, "k", 3), at(100)});
  CHECK(changes() == Lines{"+3"});
}

TEST_CASE_METHOD(LiveQuery, "a savepoint restores under a new filter, and is refused for another aggregate") {
  start("SELECT SUM(value) FROM l GROUP BY key");
  feed(left, {at(0, "k", 5)});
  stop();
  changes();
  SECTION("a filter") {
    start("SELECT SUM(value) FROM l WHERE value < 100 GROUP BY key", 2);
    feed(left, {at(0, "k", 100), at(0, "k", 1)});
    CHECK(changes() == Lines{"-5", "+6"});
  }
  SECTION("another aggregate") {
    const auto restore = [this] {
      start("SELECT MAX(value) FROM l GROUP BY key");
      run->settle();
    };
    CHECK_THROWS_WITH(restore(), mentions("SUM(value)"));
  }
}

TEST_CASE_METHOD(LiveQuery, "a savepoint that SET names within a C++ job is refused, and not ignored") {
  settings = "SET 'execution.state-recovery.path' = 'saved';";
  CHECK_THROWS_WITH(start("SELECT SUM(value) FROM l GROUP BY key"), mentions("SET cannot change"));
}

TEST_CASE_METHOD(LiveQuery, "a row that is late for a join is kept under the name of its side") {
  start(
      "SELECT l.value FROM l JOIN r ON l.key = r.key AND r.`time` BETWEEN l.`time` AND l.`time` + INTERVAL '1' SECOND");
  feed(left, {at(20, "k", 7)});
  feed(right, {at(21)});
  feed(right, {at(2, "behind")});
  left.close();
  right.close();
  run->finish();
  CHECK(changes() == Lines{"+7"});
  CHECK(committed_lines(".flow") ==
        Lines{R"({"left":null,"right":{"key":"behind","value":1,"time":"1970-01-01 00:00:02Z"}})"});
}

}  // namespace
}  // namespace flow::test
