#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/live_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

struct Note {
  std::string about;
  std::string text;
  Timestamp time;

  friend bool operator==(const Note&, const Note&) = default;
};
BOOST_DESCRIBE_STRUCT(Note, (), (about, text, time))

using Notes = std::vector<Note>;
using Both = Either<Event, Note>;

Note note(std::int64_t seconds, std::string about, std::string text) {
  return {std::move(about), std::move(text), Timestamp::from_seconds(seconds)};
}

std::string pair_up(const Event& event, const Note& note) {
  return event.key + std::to_string(event.value) + note.text;
}

struct TwoStreams : LiveJob {
  auto connected() {
    return keyed().connect(job.read(notes, event_time(&Note::time).source_watermarks()).key_by(&Note::about));
  }

  void both_watermarks(std::int64_t seconds) {
    notes.push_watermark(Timestamp::from_seconds(seconds));
    watermark(seconds);
  }

  Summary end_inputs() {
    notes.close();
    return end_input();
  }

  TestSource<Note> notes;
  TestSink<Both> late_ones;
};

TEST_CASE_METHOD(TwoStreams, "a window join pairs the records of a key and window once both streams have passed it") {
  options.parallelism = GENERATE(1U, 3U);
  const auto pairs = connected().window(tumbling(10s)).join(pair_up);
  pairs.write(output);
  pairs.late().write(late_ones);
  feed({at(1, "a", 1), at(2, "a", 2), at(3, "b", 3), at(11, "a", 4)});
  feed(notes, {note(4, "a", "x"), note(5, "a", "y"), note(6, "c", "z"), note(12, "b", "w")});
  watermark(10);
  CHECK(output.values().empty());
  both_watermarks(10);
  CHECK(output.times() == std::vector(4, Timestamp::from_millis(9999)));
  CHECK(fired_in_any_order() == Lines{"a1x", "a1y", "a2x", "a2y"});

  feed({at(9, "c")});
  feed(notes, {note(9, "b", "v")});
  CHECK(end_inputs().late == 2);
  CHECK(fired().empty());
  CHECK(late_ones.values() == std::vector<Both>{{.left = at(9, "c")}, {.right = note(9, "b", "v")}});
}

TEST_CASE_METHOD(TwoStreams, "a record within the allowed lateness repeats the pairs of its own key alone") {
  connected().window(tumbling(10s)).allowed_lateness(5s).join(pair_up).write(output);
  for (int key = 0; key < 3000; ++key) {
    source.push(at(1, std::to_string(key) + ":"));
    notes.push(note(1, std::to_string(key) + ":", "x"));
  }
  both_watermarks(10);
  CHECK(fired().size() == 3000);
  feed(notes, {note(2, "7:", "y")});
  CHECK(fired_in_any_order() == Lines{"7:1x", "7:1y"});
}

TEST_CASE_METHOD(TwoStreams, "a join's function can emit through a collector, also in sessions that merge") {
  connected()
      .window(sessions(5s))
      .join([](const Event& event, const Note& note, Collector<std::string>& out) {
        if (event.value > 0) out.emit(pair_up(event, note));
      })
      .write(output);
  feed({at(0, "a", 1), at(1, "a", 0), at(9, "a", 2), at(30, "a", 3)});
  feed(notes, {note(10, "a", "x"), note(5, "a", "y")});
  end_inputs();
  CHECK(fired_in_any_order() == Lines{"a1x", "a1y", "a2x", "a2y"});
}

TEST_CASE_METHOD(TwoStreams, "a co-group also sees windows with one side empty, and each revision") {
  const auto describe = [](const std::string& key, const Firing& firing, std::span<const Event> lefts,
                           std::span<const Note> rights) {
    return key + " " + std::to_string(lefts.size()) + ":" + std::to_string(rights.size()) + " #" +
           std::to_string(firing.revision);
  };
  const auto emit = [=](const auto& key, const Firing& firing, auto lefts, auto rights, auto& out) {
    out.emit(describe(key, firing, lefts, rights));
  };
  const auto windows = connected().window(tumbling(10s)).allowed_lateness(5s);
  const auto groups = GENERATE(true, false) ? windows.co_group(describe) : windows.co_group<std::string>(emit);
  groups.write(output);
  groups.late().write(late_ones);
  feed({at(1, "a"), at(2, "a"), at(3, "b")});
  feed(notes, {note(4, "a", "x"), note(5, "c", "y")});
  both_watermarks(10);
  CHECK(fired_in_any_order() == Lines{"a 2:1 #0", "b 1:0 #0", "c 0:1 #0"});
  feed(notes, {note(6, "b", "z")});
  both_watermarks(15);
  feed({at(7, "c")});
  CHECK(fired() == Lines{"b 1:1 #1"});
  CHECK(late_ones.values() == std::vector<Both>{{.left = at(7, "c")}});
}

TEST_CASE_METHOD(TwoStreams, "an interval join emits a pair as soon as it has both records, at the later time") {
  const bool exclusive = GENERATE(false, true);
  const Interval near = between(-1s, 2s);
  connected().interval_join(exclusive ? near.lower_exclusive().upper_exclusive() : near, pair_up).write(output);
  feed(notes, {note(8, "k", "a"), note(9, "k", "b"), note(10, "other", "-")});
  feed({at(10)});
  feed(notes, {note(11, "k", "c"), note(12, "k", "d"), note(13, "k", "e")});
  CHECK(output.times().front() == Timestamp::from_seconds(exclusive ? 11 : 10));
  CHECK(fired() == (exclusive ? Lines{"k1c"} : Lines{"k1b", "k1c", "k1d"}));
  CHECK_THROWS_WITH(between(2s, 1s), mentions("lower bound"));
}

TEST_CASE_METHOD(TwoStreams, "keys of two streams meet whether they are strings or views of them") {
  options.parallelism = 3;
  const auto by_view = job.read(notes, event_time(&Note::time).source_watermarks()).key_by([](const Note& note) {
    return std::string_view(note.about);
  });
  const auto pairs =
      keyed().connect(by_view).interval_join(between(0s, 5s), [](const Event&, const Note& note, Collector<Note>& out) {
        out.emit(note);
        out.emit(note);
      });
  pairs.map(&Note::text).write(output);
  pairs.late().write(late_ones);
  const std::string key(100, 'k');
  feed({at(10, key)});
  both_watermarks(12);
  feed(notes, {note(11, key, "behind"), note(15, key, "in time")});
  CHECK(fired() == Lines{"in time", "in time"});
  CHECK(late_ones.values() == std::vector<Both>{{.right = note(11, key, "behind")}});
}

TEST_CASE_METHOD(TwoStreams, "a join's late records that the job does not read are kept in its state folder") {
  const auto both = connected();
  (GENERATE(true, false) ? both.window(tumbling(10s)).join(pair_up) : both.interval_join(between(0s, 1s), pair_up))
      .write(output);
  both_watermarks(20);
  feed({at(1)});
  feed(notes, {note(2, "k", "x")});
  CHECK(end_inputs().late == 2);
  CHECK(committed_lines(".flow") ==
        Lines{R"({"left":null,"right":{"about":"k","text":"x","time":"1970-01-01 00:00:02"}})",
              R"({"left":{"key":"k","value":1,"time":"1970-01-01 00:00:01"},"right":null})"});
}

/// Reports each event 5 s later, with its key's latest note.
auto annotate(const auto& connected) {
  return connected.process(
      std::string(),
      [](const Event&, std::string&, Context<std::string>& context) { context.set_timer(context.time() + 5s); },
      [](const Note& note, std::string& latest, Context<std::string>&) { latest = note.text; },
      [](const std::string& key, Timer, std::string& latest, Context<std::string>& context) {
        context.emit(key + ":" + latest);
      });
}

TEST_CASE_METHOD(TwoStreams, "the functions of two connected streams share a key's state, and the lower time") {
  options.parallelism = GENERATE(1U, 3U);
  annotate(connected()).write(output);
  feed({at(1, "a"), at(2, "b")});
  watermark(10);
  feed(notes, {note(3, "a", "x"), note(3, "c", "y")});
  CHECK(fired().empty());
  both_watermarks(10);
  CHECK(fired_in_any_order() == Lines{"a:x", "b:"});
}

TEST_CASE_METHOD(TwoStreams, "a stream without timestamps does not hold back the time of one with them") {
  options.parallelism = GENERATE(1U, 3U);
  annotate(keyed().connect(job.read(notes).key_by(&Note::about))).write(output);
  feed({at(1), at(11), at(21)});
  watermark(6);
  CHECK(fired() == Lines{"k:"});
  feed(notes, {note(0, "k", "x")});
  watermark(16);
  CHECK(fired() == Lines{"k:x"});
  notes.close();
  wait(1s);
  CHECK(fired().empty());
  end_input();
  CHECK(fired() == Lines{"k:x"});
}

struct WithRules : TwoStreams {
  using Blocked = std::set<std::string>;

  auto rules() {
    const auto update = [](const Note& note, Blocked& blocked) {
      if (note.text == "block") blocked.insert(note.about);
      if (note.text == "allow") blocked.erase(note.about);
    };
    return job.read(notes, event_time(&Note::time).source_watermarks()).broadcast(Blocked{"a"}, update);
  }
};

TEST_CASE_METHOD(WithRules, "records meet the rules that came before them, whose silence holds no window back") {
  options.parallelism = GENERATE(1U, 3U);
  const auto allowed = events.connect(rules()).flat_map([](Event event, const Blocked& blocked, Collector<Event>& out) {
    if (!blocked.contains(event.key)) out.emit(std::move(event));
  });
  sum_up(allowed.key_by(&Event::key).window(tumbling(10s)));
  feed({at(1, "a"), at(2, "b")});
  watermark(10);
  CHECK(fired() == Lines{"b [0,10) 1"});
  feed(notes, {note(0, "a", "allow"), note(0, "b", "block")});
  feed({at(11, "a"), at(12, "b")});
  watermark(20);
  CHECK(fired() == Lines{"a [10,20) 1"});
}

TEST_CASE_METHOD(WithRules, "the end of the rules ends neither time nor the rules' effect") {
  const auto marked = events.connect(rules()).flat_map([](const Event& event, const Blocked& blocked) {
    return Event{event.key, blocked.contains(event.key) ? 0 : 1, event.time};
  });
  sum_up(marked.key_by(&Event::key).window(tumbling(10s)));
  feed({at(1)});
  feed(notes, {note(100, "k", "block")});
  notes.close();
  wait(1s);
  feed({at(2)});
  CHECK(end_input().late == 0);
  CHECK(fired() == Lines{"k [0,10) 1"});
}

TEST_CASE_METHOD(WithRules, "a stream keeps its shuffle when it meets rules") {
  options.parallelism = 3;
  events.rebalance()
      .connect(rules())
      .flat_map(
          [in_this_subtask = 0](const Event&, const Blocked&) mutable { return std::to_string(++in_this_subtask); })
      .write(output);
  feed(at_each({1, 2, 3}));
  CHECK(fired() == Lines{"1", "1", "1"});
}

TEST_CASE_METHOD(WithRules, "a keyed function and its timers see the rules in every subtask") {
  options.parallelism = 4;
  keyed()
      .connect(rules())
      .process(
          0,
          [](const Event& event, const Blocked& blocked, int& passed, Context<std::string>& context) {
            passed += blocked.contains(event.key) ? 0 : 1;
            context.set_timer(Timestamp::from_seconds(10));
          },
          [](const std::string& key, Timer, const Blocked& blocked, int& passed, Context<std::string>& context) {
            context.emit(key + std::to_string(passed) + " of " + std::to_string(blocked.size()));
          })
      .write(output);
  const Events each_key{at(1, "a"), at(1, "b"), at(1, "c"), at(1, "d"), at(1, "e")};
  feed(each_key);
  feed(notes, {note(0, "b", "block"), note(0, "c", "block"), note(0, "d", "block")});
  feed(each_key);
  watermark(10);
  CHECK(fired_in_any_order() == Lines{"a0 of 4", "b1 of 4", "c1 of 4", "d1 of 4", "e2 of 4"});
}

}  // namespace
}  // namespace flow::test
