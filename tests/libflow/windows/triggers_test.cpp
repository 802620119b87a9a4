#include "tests/support/catch.hpp"
#include "tests/support/live_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE_METHOD(LiveJob, "rows say whether they are on time or late, whether a window keeps slices or records") {
  const auto windows = keyed().window(tumbling(10s)).trigger(at_end()).allowed_lateness(5s);
  GENERATE(true, false) ? sum_up(windows) : sum_up(windows.evict(keep_last(100)));
  feed({at(1)});
  watermark(10);
  feed({at(2), at(3, "new"), at(4, "new")});
  watermark(15);
  feed({at(5)});
  CHECK(fired() ==
        Lines{"k [0,10) 1", "k [0,10) 2 late revision 1", "new [0,10) 1 late", "new [0,10) 2 late revision 1"});
  CHECK(late.values() == Events{at(5)});
}

TEST_CASE_METHOD(LiveJob, "a continuous trigger fires early, on time and late, each time as a new revision") {
  sum_up(keyed().window(tumbling(10s)).trigger(every(4s)).allowed_lateness(5s));
  feed({at(1)});
  watermark(4);
  CHECK(fired() == Lines{"k [0,10) 1 early"});
  feed({at(5)});
  watermark(10);
  CHECK(fired() == Lines{"k [0,10) 2 early revision 1", "k [0,10) 2 revision 2"});
  feed({at(6)});
  end_input();
  CHECK(fired() == Lines{"k [0,10) 3 late revision 3"});
}

TEST_CASE_METHOD(LiveJob, "a purging trigger emits only what is new, and nothing for an empty window") {
  sum_up(keyed().window(tumbling(10s)).trigger(purging(every(3s))));
  feed({at(1), at(2)});
  watermark(7);
  feed({at(8)});
  end_input();
  CHECK(fired() == Lines{"k [0,10) 2 early", "k [0,10) 1 early revision 1"});
}

TEST_CASE_METHOD(LiveJob, "a count trigger does not fire at the window's end, and the job warns of that") {
  sum_up(keyed().window(tumbling(10s)).trigger(every_count(2)));
  feed(at_each({1, 2, 3, 4, 5}));
  watermark(10);
  const Lines warnings = end_input().warnings;
  CHECK(fired() == Lines{"k [0,10) 2 early", "k [0,10) 4 early revision 1"});
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings.front(), mentions("some records are in no result"));
}

TEST_CASE_METHOD(JobAtTheEpoch, "the wall clock can fire an event-time window early, until that is complete") {
  sum_up(keyed().window(tumbling(10s)).trigger(every_processing(2s)).allowed_lateness(1min));
  wait(1s);
  feed({at(1)});
  wait(999ms);
  CHECK(fired().empty());
  wait(1ms);
  CHECK(fired() == Lines{"k [0,10) 1 early"});
  feed({at(2)});
  wait(2s);
  watermark(10);
  CHECK(fired() == Lines{"k [0,10) 2 early revision 1", "k [0,10) 2 revision 2"});
  wait(10s);
  end_input();
  CHECK(fired().empty());
}

TEST_CASE_METHOD(JobAtTheEpoch, "sessions that merge keep firing by the wall clock") {
  sum_up(keyed().window(sessions(5s)).trigger(every_processing(2s)));
  feed({at(0), at(8)});
  wait(1s);
  feed({at(4)});
  wait(3s);
  end_input();
  CHECK(fired() == Lines{"k [0,13) 3 early", "k [0,13) 3 early revision 1", "k [0,13) 3 revision 2"});
}

TEST_CASE_METHOD(JobAtTheEpoch, "a continuous trigger on a processing-time window goes by that window's clock") {
  sum_up(keyed().window(processing_time(tumbling(10s))).trigger(every(5s)));
  feed({at(1)});
  wait(10s);
  REQUIRE(fired() == Lines{"k [0,10) 1 early", "k [0,10) 1 revision 1"});
  feed({at(1)});
  end_input();
  CHECK(fired() == Lines{"k [10,20) 1"});
}

TEST_CASE_METHOD(JobAtTheEpoch, "a continuous trigger on the global window stops with the input") {
  const auto windows = keyed().window(global_window());
  GENERATE(true, false) ? sum_up(windows.trigger(every(2s))) : sum_up(windows.trigger(every_processing(2s)));
  feed({at(1)});
  watermark(5);
  wait(5s);
  CHECK(fired().size() == 2);
  feed({at(6)});
  end_input();
  const Lines last = fired();
  REQUIRE(last.size() == 1);
  CHECK_THAT(last.front(), mentions(") 2 revision 2"));
}

/// Fires 3 s after a window's first record, and at its end. A negative value empties the window.
struct FirstGlimpse {
  std::optional<Timestamp> due;

  TriggerAction on_record(const Event& event, Timestamp time, TriggerContext& context) {
    if (!due) context.set_timer(due.emplace(time + 3s));
    return event.value < 0 ? TriggerAction::purge : TriggerAction::wait;
  }

  static TriggerAction on_timer(Timer, TriggerContext&) { return TriggerAction::fire; }

  void merge(const FirstGlimpse& part, TriggerContext& context) {
    if (!due) context.set_timer(due.emplace(*part.due));
  }
};
BOOST_DESCRIBE_STRUCT(FirstGlimpse, (), (due))

TEST_CASE_METHOD(LiveJob, "a user's trigger has its own state and timers for each key and window") {
  sum_up(keyed().window(tumbling(10s)).trigger(FirstGlimpse()));
  feed({at(1, "a"), at(2, "a"), at(3, "b"), at(8, "c"), at(11, "a")});
  watermark(6);
  CHECK(fired() == Lines{"a [0,10) 2 early", "b [0,10) 1 early"});
  feed({at(7, "a", -1), at(8, "a", 5), at(7, "b", -1)});
  watermark(10);
  CHECK(fired_in_any_order() == Lines{"a [0,10) 5 revision 1", "c [0,10) 1"});
  // The timer of "c" at 11 s went with its window.
  watermark(14);
  CHECK(fired() == Lines{"a [10,20) 1 early"});
}

TEST_CASE_METHOD(LiveJob, "when sessions merge, only the timers that a user's trigger sets again remain") {
  sum_up(keyed().window(sessions(5s)).trigger(FirstGlimpse()));
  feed({at(8), at(0), at(4)});
  watermark(12);
  CHECK(fired() == Lines{"k [0,13) 3 early"});
  watermark(13);
  CHECK(fired() == Lines{"k [0,13) 3 revision 1"});
}

struct Evicting : LiveJob {
  auto windows() const { return keyed().window(tumbling(10s)).allowed_lateness(1min); }
};

TEST_CASE_METHOD(Evicting, "an evictor removes records for good, before or after each firing") {
  const bool before = GENERATE(true, false);
  sum_up(before ? windows().evict(keep_last(2)) : windows().evict_after(keep_last(2)));
  feed({at(3, "k", 1), at(2, "k", 10), at(1, "k", 100)});
  watermark(10);
  feed({at(4, "k", 1000)});
  CHECK(fired() == (before ? Lines{"k [0,10) 110", "k [0,10) 1100 late revision 1"}
                           : Lines{"k [0,10) 111", "k [0,10) 1110 late revision 1"}));
}

TEST_CASE_METHOD(Evicting, "keep_recent goes by the records' times, not by their order") {
  sum_up(windows().evict(keep_recent(3s)));
  feed({at(8, "k", 1), at(5, "k", 10), at(6, "k", 100), at(1, "k", 1000)});
  watermark(10);
  CHECK(fired() == Lines{"k [0,10) 101"});
}

TEST_CASE_METHOD(Evicting, "a user's evictors see the window, and one that leaves nothing gives no row") {
  const auto first_half = [](std::vector<Stamped<Event>>& records, const Window& window) {
    std::erase_if(records, [&](const Stamped<Event>& record) { return record.time < window.start + 5s; });
  };
  sum_up(windows().evict(first_half).evict_after(keep_last(0)));
  feed({at(1, "a"), at(2, "b"), at(7, "b"), at(8, "b")});
  watermark(10);
  feed({at(9, "a"), at(9, "b")});
  CHECK(fired() == Lines{"b [0,10) 2", "a [0,10) 1 late", "b [0,10) 1 late revision 1"});
}

}  // namespace
}  // namespace flow::test
