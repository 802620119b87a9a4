#include <functional>

#include "tests/support/catch.hpp"
#include "tests/support/live_job.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

using Out = Context<std::string>;

/// Text that counts its instances. As both key and content of state, it shows what an operator still holds.
struct Tracked {
  Tracked(std::string content = {}) : text(std::move(content)) { ++alive; }
  Tracked(const Tracked& other) : Tracked(other.text) {}
  Tracked(Tracked&& other) noexcept : Tracked(std::move(other.text)) {}
  Tracked& operator=(const Tracked&) = default;
  Tracked& operator=(Tracked&&) = default;
  ~Tracked() { --alive; }

  std::string text;
  static inline std::int64_t alive = 0;
};
BOOST_DESCRIBE_STRUCT(Tracked, (), (text))

struct Memory {
  ValueState<Tracked> value;
  ListState<Tracked> list;
  MapState<std::int64_t, Tracked> map;
};
BOOST_DESCRIBE_STRUCT(Memory, (), (value, list, map))

/// Reads all of it.
std::string contents(Memory& memory) {
  std::string text = memory.value.get().value_or(Tracked()).text + "|";
  for (const Tracked& item : memory.list.get()) text += item.text;
  text += "|";
  for (const auto& [key, item] : memory.map.entries()) text += item.text;
  return text;
}

/// A record with a value above 0 writes that to each kind of state. Any other reports the state.
void write_or_report(const Event& event, Memory& memory, Out& context) {
  if (event.value == 0) {
    context.emit(contents(memory));
    return;
  }
  const Tracked item(std::to_string(event.value));
  memory.value.set(item);
  memory.list.add(item);
  memory.map.set(event.value, item);
}

void report_timer(const Tracked& key, Timer timer, Memory&, Out& context) {
  context.emit(key.text + (timer.domain == TimeDomain::event ? " event " : " processing ") +
               std::to_string(timer.time.millis() / 1000));
}

Timestamp second(std::int64_t seconds) { return Timestamp::from_seconds(seconds); }

/// One type of job for all functions, since each further one costs seconds to compile.
struct Process : JobAtTheEpoch {
  using OnRecord = std::function<void(const Event&, Memory&, Out&)>;
  using OnTimer = std::function<void(const Tracked&, Timer, Memory&, Out&)>;

  void process(const OnRecord& on_record, const OnTimer& on_timer = report_timer) {
    events.key_by([](const Event& event) { return Tracked(event.key); })
        .process(Memory{lifetime, lifetime, lifetime}, on_record, on_timer)
        .write(output);
  }

  Ttl lifetime;
};

struct Balance {
  std::int64_t total = 100;
  std::vector<std::int64_t> debts;
};
BOOST_DESCRIBE_STRUCT(Balance, (), (total, debts))

TEST_CASE_METHOD(LiveJob, "each key has its own copy of a plain struct, and a function can emit to a side output") {
  options.parallelism = GENERATE(1U, 3U);
  const SideOutput<Event> refused("refused");
  const auto balances =
      keyed().process<std::string>(Balance(), [refused](const Event& event, Balance& balance, auto& context) {
        if (event.value > balance.total) {
          balance.debts.push_back(event.value);
          context.emit(refused, event);
          return;
        }
        balance.total -= event.value;
        context.emit(event.key + std::to_string(balance.total) + "/" + std::to_string(balance.debts.size()));
      });
  balances.write(output);
  balances.side_output(refused).write(late);
  feed({at(1, "a", 70), at(2, "b", 200), at(3, "a", 70), at(4, "b", 10), at(5, "a", 20)});
  CHECK(fired_in_any_order() == Lines{"a10/1", "a30/0", "b90/1"});
  CHECK_THAT(late.values(), Catch::Matchers::UnorderedEquals(Events{at(2, "b", 200), at(3, "a", 70)}));
}

TEST_CASE_METHOD(LiveJob, "a rolling reduce and a rolling aggregate emit a key's result after each of its records") {
  using Row = KeyedResult<std::string, std::tuple<std::int64_t, std::int64_t>>;
  const TestSink<Event> reduced;
  const TestSink<Row> aggregated;
  keyed().reduce([](const Event& a, const Event& b) { return Event{a.key, a.value - b.value, b.time}; }).write(reduced);
  keyed().aggregate(count(), max(&Event::value)).write(aggregated);
  feed({at(1, "a", 5), at(2, "b", 0), at(3, "a", 2), at(4, "b", 7)});
  CHECK(reduced.values() == Events{at(1, "a", 5), at(2, "b", 0), at(3, "a", 3), at(4, "b", -7)});
  CHECK(reduced.times() == std::vector{second(1), second(2), second(3), second(4)});
  CHECK(aggregated.values() == std::vector<Row>{{"a", {1, 5}}, {"b", {1, 0}}, {"a", {2, 5}}, {"b", {2, 7}}});
}

TEST_CASE_METHOD(Process, "value, list and map state keep what was written, and an emptied key takes no memory") {
  process([](const Event& event, Memory& memory, Out& context) {
    if (event.value >= 0) {
      write_or_report(event, memory, context);
      return;
    }
    if (event.value == -1) {
      memory.value.clear();
      memory.list.set({Tracked("x"), Tracked("y")});
      memory.map.erase(2);
      memory.map[1].text += memory.map.contains(2) || memory.map.get(1) == nullptr ? "?" : "!";
    } else {
      memory.list.clear();
      memory.map.clear();
    }
  });
  feed({at(0, "k", 2), at(0, "k", 1), at(0, "other", 0)});
  watermark(200);
  wait(1min);
  feed({at(0, "k", 0), at(0, "k", -1), at(0, "k", 0)});
  CHECK(fired() == Lines{"||", "1|21|12", "|xy|1!"});
  CHECK(Tracked::alive > 0);
  feed({at(0, "k", -2)});
  CHECK(Tracked::alive == 0);
}

TEST_CASE_METHOD(Process, "event-time timers fire in order of time and once each, unless they are deleted") {
  process([](const Event& event, Memory&, Out& context) {
    event.value > 0 ? context.set_timer(second(event.value)) : context.delete_timer(second(-event.value));
  });
  for (const int time : {9, 3, 5, 3, 7, 1, -1, -7, -8, 20}) feed({at(0, "a", time)});
  feed({at(0, "b", 4), at(0, "b", -3)});
  watermark(9);
  CHECK(output.times() == std::vector{second(3), second(4), second(5), second(9)});
  CHECK(fired() == Lines{"a event 3", "b event 4", "a event 5", "a event 9"});
  end_input();
  CHECK(fired() == Lines{"a event 20"});
}

TEST_CASE_METHOD(Process, "processing-time timers fire by the clock unless deleted, and the rest when the input ends") {
  process([](const Event& event, Memory&, Out& context) {
    const Timestamp time = context.now() + std::chrono::seconds(std::abs(event.value));
    event.value > 0 ? context.set_processing_timer(time) : context.delete_processing_timer(time);
  });
  for (const int delay : {100'000, 5, 2, 3, 3, -2, 200, -200}) feed({at(0, "k", delay)});
  watermark(100);
  wait(2999ms);
  CHECK(fired().empty());
  wait(1ms);
  CHECK(output.times() == std::vector{second(100) + 1ms});
  CHECK(fired() == Lines{"k processing 3"});
  wait(10s);
  CHECK(fired() == Lines{"k processing 5"});
  end_input();
  CHECK(fired() == Lines{"k processing 100000"});
}

TEST_CASE_METHOD(Process, "a processing-time timer that always sets the next one stops with the input") {
  process([](const Event&, Memory&, Out& context) { context.set_processing_timer(second(1)); },
          [](const Tracked& key, Timer timer, Memory& memory, Out& context) {
            report_timer(key, timer, memory, context);
            context.set_processing_timer(timer.time + 1s);
          });
  feed({at(0)});
  wait(2500ms);
  end_input();
  CHECK(fired() == Lines{"k processing 1", "k processing 2", "k processing 3"});
}

TEST_CASE_METHOD(Process, "event-time timers that never stop after the end of the input fail the job with advice") {
  process([](const Event&, Memory&, Out& context) { context.set_timer(second(1)); },
          [](const Tracked&, Timer timer, Memory&, Out& context) { context.set_timer(timer.time + 1ms); });
  feed({at(0)});
  CHECK_THROWS_WITH(end_input(), mentions("Set no further timer when context.watermark() == flow::Timestamp::max()"));
}

TEST_CASE_METHOD(Process, "a timer fails a job that has no function for it") {
  process([](const Event&, Memory&, Out& context) { context.set_timer(second(1)); }, NoTimers());
  feed({at(0)});
  CHECK_THROWS_WITH(watermark(1), mentions("no function for timers"));
}

TEST_CASE_METHOD(Process, "deleted timers that lie far ahead do not pile up") {
  const TimeDomain domain = GENERATE(TimeDomain::event, TimeDomain::processing);
  const std::int64_t step = GENERATE(0, 1);
  process([domain](const Event& event, Memory&, Out& context) {
    const Timestamp time = second(std::abs(event.value));
    if (domain == TimeDomain::event) {
      event.value > 0 ? context.set_timer(time) : context.delete_timer(time);
    } else {
      event.value > 0 ? context.set_processing_timer(time) : context.delete_processing_timer(time);
    }
  });
  constexpr std::int64_t far = 1'000'000;
  Events changes{at(0, "kept", far)};
  for (std::int64_t round = 0; round < 15'000; ++round) {
    changes.insert(changes.end(), {at(0, "k", far + round * step), at(0, "k", -far - round * step)});
  }
  feed(changes);
  CHECK(Tracked::alive < 5000);
  end_input();
  CHECK(fired() == Lines{domain == TimeDomain::event ? "kept event 1000000" : "kept processing 1000000"});
}

/// State that lives for 10 s, by either clock.
struct Expiring : Process {
  void use(TimeDomain domain, Ttl ten_seconds = ttl(10s)) {
    in_event_time = domain == TimeDomain::event;
    lifetime = in_event_time ? ten_seconds.event_time() : ten_seconds;
  }

  void pass_time_until(std::int64_t seconds) {
    in_event_time ? watermark(seconds) : wait(second(seconds) - run().now());
  }

  void send_at(std::int64_t seconds, std::int64_t value) {
    pass_time_until(seconds);
    feed({at(seconds, "k", value)});
  }

  std::string read_at(std::int64_t seconds) {
    send_at(seconds, 0);
    return fired().at(0);
  }

  bool in_event_time = false;
};

TEST_CASE_METHOD(Expiring, "a write renews a value, and each item and entry expires on its own") {
  use(GENERATE(TimeDomain::event, TimeDomain::processing));
  process(write_or_report);
  send_at(0, 1);
  send_at(2, 2);
  send_at(4, 3);
  send_at(6, 1);
  CHECK(read_at(9) == "1|1231|123");
  CHECK(read_at(10) == "1|231|123");
  CHECK(read_at(14) == "1|1|1");
  CHECK(read_at(16) == "||");
}

TEST_CASE_METHOD(Expiring, "a read renews state only if the TTL says so, and never brings back what has expired") {
  use(GENERATE(TimeDomain::event, TimeDomain::processing), ttl(10s).renew_on_read());
  process(write_or_report);
  send_at(0, 1);
  CHECK(read_at(9) == "1|1|1");
  CHECK(read_at(18) == "1|1|1");
  CHECK(read_at(28) == "||");
}

TEST_CASE_METHOD(Expiring, "reading one entry renews that entry alone, and asking for a size renews nothing") {
  use(GENERATE(TimeDomain::event, TimeDomain::processing), ttl(10s).renew_on_read());
  process([](const Event& event, Memory& memory, Out& context) {
    if (event.value >= 0) {
      write_or_report(event, memory, context);
      return;
    }
    CHECK(memory.map.contains(-event.value));
    CHECK((!memory.value.empty() && memory.list.size() == 2 && memory.map.size() == 2));
  });
  send_at(0, 1);
  send_at(0, 2);
  send_at(5, -2);
  CHECK(read_at(10) == "||2");
}

TEST_CASE_METHOD(Expiring, "expired state is freed without being touched again") {
  use(GENERATE(TimeDomain::event, TimeDomain::processing));
  process(write_or_report);
  send_at(0, 1);
  send_at(5, 2);
  const std::int64_t with_both = Tracked::alive;
  pass_time_until(10);
  CHECK(Tracked::alive > 0);
  CHECK(Tracked::alive < with_both);
  pass_time_until(15);
  CHECK(Tracked::alive == 0);
}

TEST_CASE_METHOD(Expiring, "state that is assigned as a whole keeps its TTL") {
  use(GENERATE(TimeDomain::event, TimeDomain::processing));
  process([](const Event& event, Memory& memory, Out& context) {
    if (event.value == 0) {
      write_or_report(event, memory, context);
      return;
    }
    Memory fresh;
    write_or_report(event, fresh, context);
    memory = fresh;
  });
  send_at(3, 1);
  CHECK(read_at(12) == "1|1|1");
  CHECK(read_at(13) == "||");
}

TEST_CASE_METHOD(Expiring, "a timer sees the state that was alive at its own time, however far the watermark jumps") {
  use(TimeDomain::event);
  process(
      [](const Event& event, Memory& memory, Out& context) {
        write_or_report(event, memory, context);
        for (const int time : {9, 10}) context.set_timer(second(time));
      },
      [](const Tracked&, Timer, Memory& memory, Out& context) { context.emit(contents(memory)); });
  send_at(0, 1);
  pass_time_until(100);
  CHECK(fired() == Lines{"1|1|1", "||"});
}

TEST_CASE_METHOD(Process, "de-duplication with a TTL passes a key again after it, and its state returns to empty") {
  start_time = TestOptions().now;
  lifetime = ttl(60s).event_time();
  process([](const Event& event, Memory& memory, Out& context) {
    if (memory.value.get()) return;
    memory.value.set({});
    context.emit(event.key);
  });
  // No watermark comes between these.
  feed(at_each({0, 59, 3600}));
  CHECK(output.times() == std::vector{second(0), second(3600)});

  constexpr std::int64_t keys = 100'000;
  for (std::int64_t key = 0; key < keys; ++key) source.push(at(3600 + key / 10'000, std::to_string(key)));
  run().settle();
  CHECK(output.values().size() == 2 + keys);
  CHECK(Tracked::alive > keys);
  watermark(3670);
  CHECK(Tracked::alive == 0);
}

TEST_CASE("a TTL must be above zero, and one in event time needs timestamps") {
  CHECK_THROWS_WITH(ttl(0s), mentions("a TTL must be at least 1ms"));
  Job job;
  const auto untimed = job.read(TestSource<Event>()).key_by(&Event::key);
  const auto ignore = [](const Event&, ListState<bool>& flags, Out&) { flags.set({flags.get().empty()}); };
  CHECK_THROWS_WITH(untimed.process(ListState<bool>(ttl(1s).event_time()), ignore), mentions("needs timestamps"));
}

}  // namespace
}  // namespace flow::test
