#include "libflow/diagnosis/verdict.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/watched_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE_METHOD(WatchedJob, "a healthy job has no finding, however long its windows wait") {
  sum_up();
  run_well(200);
  CHECK(run().details().findings.empty());
  CHECK(warnings().empty());
  CHECK_THAT(verdict(run().details()),
             mentions("Nothing is wrong with it.\n\"totals\" waits for 2030-01-01 10:04:00;"));
}

TEST_CASE_METHOD(WatchedJob, "a silent split is named once the others have passed the window, and announced once") {
  sum_up();
  run_well(13);
  each_second(40, [this](Timestamp now) { push(0, now); });
  CHECK(causes().empty());

  each_second(202, [this](Timestamp now) { push(0, now); });
  CHECK(causes() ==
        Lines{"\"totals\" has waited 4min for 10:01:00: split 1 of \"orders\" has been silent since 10:00:12"});
  REQUIRE(warnings().size() == 1);
  CHECK_THAT(warnings().front(), mentions("\n  Set idle_after(...)"));

  run_well(3);
  CHECK(causes().empty());
}

TEST_CASE_METHOD(WatchedJob, "a split that has never had a record is named, on another subtask too") {
  options.parallelism = GENERATE(1U, 2U);
  sum_up();
  each_second(90, [this](Timestamp now) { push(0, now); });
  REQUIRE(causes().size() == 1);
  CHECK_THAT(causes().front(), mentions("for 10:01:00: split 1 of \"orders\" has had no record"));
}

TEST_CASE_METHOD(WatchedJob, "a silent split that is allowed to go idle is no finding") {
  sum_up(usual_time().idle_after(100s));
  run_well(5);
  each_second(200, [this](Timestamp now) { push(0, now); });
  CHECK(warnings().empty());
  CHECK(seen.totals.size() == 3);
}

TEST_CASE_METHOD(WatchedJob, "a silent source is named when alignment has paused the one that feeds the window") {
  const TestSource<Event> other;
  job.read(other, usual_time().align(5s)).name("payments").write(discard());
  sum_up(usual_time().align(5s));
  other.push({"k", 1, ten_o_clock});
  run_well(40);
  REQUIRE(causes().size() == 1);
  CHECK_THAT(causes().front(), mentions("split 0 of \"payments\" has been silent since 10:00:00"));
  CHECK(vertex("orders").subtasks.front().metrics.input.value().splits.front().paused);
}

TEST_CASE_METHOD(WatchedJob, "a split that keeps moving far behind the others earns a note") {
  const Duration lag = GENERATE(Duration(5s), Duration(1h));
  sum_up();
  each_second(30, [&](Timestamp now) {
    push(0, now);
    push(1, now - lag);
  });
  CHECK(causes(Severity::note) ==
        (lag == 1h ? Lines{R"(split 1 of "orders" is 1h behind split 0 of "orders", and "totals" waits for it)"}
                   : Lines()));
  CHECK(warnings().empty());
}

TEST_CASE_METHOD(WatchedJob, "a gap in the data is named once the clock has passed the window") {
  sum_up(GENERATE(usual_time(), usual_time().idle_after(5s)));
  run_well(20);
  run().advance(45s);
  CHECK(causes().empty());
  run().advance(15s);
  REQUIRE(warnings().size() == 1);
  CHECK_THAT(warnings().front(),
             mentions("for 10:01:00: there is a gap in the data. No record has reached \"orders\" since 10:00:"));
  CHECK_THAT(warnings().front(), mentions("follow_clock_after(...)"));
}

TEST_CASE_METHOD(WatchedJob, "a gap is no finding where time follows the clock") {
  sum_up(usual_time().follow_clock_after(100s));
  run_well(20);
  run().advance(200s);
  CHECK(warnings().empty());
  CHECK(seen.totals.size() == 1);
}

TEST_CASE_METHOD(WatchedJob, "the gaps between batches earn no warning, and a timeout that makes them late is blamed") {
  const bool follows_clock = GENERATE(false, true);
  sum_up(follows_clock ? usual_time().follow_clock_after(2s) : usual_time());
  for (int batch = 0; batch < 12; ++batch) {
    for (int second = 0; second < 18; ++second) push_to_both(run().now() - 1h + std::chrono::seconds(second));
    run().advance(18s);
  }
  REQUIRE(warnings().size() == (follows_clock ? 1 : 0));
  for (const std::string& warning : warnings()) CHECK_THAT(warning, mentions("longer than the producer's pauses"));
}

TEST_CASE_METHOD(WatchedJob, "a watched folder is diagnosed as one split") {
  options.parallelism = GENERATE(1U, 2U);
  const bool jumps = GENERATE(false, true);
  write_events("in/first.csv", {{"k", 1, ten_o_clock - 1h + (jumps ? 4min : 0min)}});
  sum_up(job.read(flow::files<Event>("in").watched(), usual_time()).name("orders"));
  each_second(30, [this](Timestamp now) {
    write_events("in/" + std::to_string(now.millis()) + ".csv", {{"k", 1, ten_o_clock - 1h}});
  });
  REQUIRE(warnings().size() == 1);
  CHECK_THAT(warnings().front(), mentions(jumps ? "the time in \"orders\" jumped to 09:04:00"
                                                : "from \"orders\", but their timestamps have not moved"));
}

TEST_CASE_METHOD(WatchedJob,
                 "records that turn late after a long good run are noticed, and no delay of years is advised") {
  sum_up();
  for (int record = 0; record < 10'000; ++record) push_to_both(ten_o_clock);
  run_well(20);
  each_second(15, [this](Timestamp now) {
    push_to_both(Timestamp());
    push_to_both(now);
  });
  REQUIRE(causes().size() == 1);
  CHECK_THAT(causes().front(), mentions("in the last 10s, 50.0% of the records were late"));
  CHECK_THAT(causes().front(), mentions("d behind the others"));
}

TEST_CASE_METHOD(WatchedJob, "a very long delay and a job without checkpoints earn notes") {
  options.checkpoint_interval = 0s;
  sum_up(by_time().out_of_order(5h));
  run_well(5);
  const Lines notes = causes(Severity::note);
  REQUIRE(notes.size() == 2);
  CHECK_THAT(notes[0], mentions("gives each result 5h after its time"));
  CHECK_THAT(notes[1], mentions("takes no checkpoints"));
}

TEST_CASE_METHOD(WatchedJob, "a source that has read nothing earns a note, and no warning") {
  sum_up();
  run().advance(30s);
  CHECK(causes(Severity::note) == Lines{"\"orders\" has read no record in its first 30s"});
  CHECK(warnings().empty());
}

TEST_CASE_METHOD(WatchedJob, "timestamps that do not move are named") {
  sum_up();
  each_second(30, [this](Timestamp) { push_to_both(ten_o_clock - 1h); });
  REQUIRE(warnings().size() == 1);
  CHECK_THAT(warnings().front(), mentions("for 09:01:00: records keep coming from split "));
  CHECK_THAT(warnings().front(), mentions("their timestamps have not moved past 09:00:00 for 1"));
}

TEST_CASE_METHOD(WatchedJob, "timestamps that are coarse, but finer than the window, are no finding") {
  sum_up();
  each_second(200, [this](Timestamp now) { push_to_both(now - Duration(now.millis() % 12'000)); });
  CHECK(warnings().empty());
}

TEST_CASE_METHOD(WatchedJob, "times that are assigned after the source are diagnosed there") {
  sum_up(job.read(source).assign_timestamps(usual_time()).name("stamp"));
  each_second(30, [this](Timestamp) { push(0, ten_o_clock - 1h); });
  REQUIRE(causes().size() == 1);
  CHECK_THAT(causes().front(), mentions("records keep coming from subtask 0 of \"stamp\""));
}

TEST_CASE_METHOD(WatchedJob, "seconds that were read as milliseconds are named once, and stay in the diagnosis") {
  sum_up();
  each_second(30, [this](Timestamp now) { push_to_both(Timestamp::from_millis(now.millis() / 1000)); });
  CHECK(causes() ==
        Lines{"\"orders\": the times are in early 1970, and look like seconds that were read as milliseconds"});
  CHECK(warnings().size() == 1);
}

TEST_CASE_METHOD(WatchedJob, "an old time in the right unit is no finding") {
  sum_up();
  each_second(30, [this](Timestamp now) { push_to_both(now - 24h * 365 * 40); });
  CHECK(run().details().findings.empty());
}

TEST_CASE_METHOD(WatchedJob, "times in the future are the one finding, unless they are within the tolerance") {
  const Duration ahead = GENERATE(Duration(2h), Duration(1min));
  sum_up();
  each_second(100, [&](Timestamp now) { push_to_both(now + ahead); });
  REQUIRE(causes().size() == (ahead == 2h ? 1 : 0));
  for (const std::string& cause : causes()) CHECK_THAT(cause, mentions("are ahead of this machine's clock"));
}

TEST_CASE_METHOD(WatchedJob, "a delay that is too short is named with its share of late records, and a better one") {
  const Duration delay = GENERATE(Duration(2s), Duration(100s));
  sum_up(by_time().out_of_order(delay));
  each_second(100, [this](Timestamp now) {
    for (int record = 0; record < 4; ++record) push_to_both(now);
    run().settle();
    push_to_both(now - 90s);
  });
  if (delay == 100s) {
    CHECK(run().details().findings.empty());
  } else {
    CHECK(causes() ==
          Lines{"20.0% of the records were late for \"totals\", and are missing from its results: the delay "
                "is 2s, and it takes 91s to cover 99.9% of the disorder"});
    CHECK(warnings().size() == 1);
  }
}

TEST_CASE_METHOD(WatchedJob, "records that are late because time jumped are blamed on the jump") {
  sum_up();
  each_second(5, [this](Timestamp now) { push_to_both(now - 3h); });
  push_to_both(ten_o_clock);
  each_second(30, [this](Timestamp now) { push_to_both(now - 3h); });
  REQUIRE(causes().size() == 1);
  CHECK_THAT(causes().front(), mentions("jumped to 10:00:00, which is 2h ahead of those that come now"));
}

TEST_CASE_METHOD(WatchedJob, "findings give times in the job's zone") {
  options.time_zone = TimeZone::named("+05:30");
  sum_up();
  each_second(90, [this](Timestamp now) { push(0, now); });
  REQUIRE(causes().size() == 1);
  CHECK_THAT(causes().front(), mentions("for 15:31:00"));
}

}  // namespace
}  // namespace flow::test
