#include "libflow/state/timers.hpp"

#include <array>
#include <map>
#include <random>
#include <set>

#include "libflow/state/agenda.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

/// An agenda, and a multimap that is given the same.
struct CheckedAgenda {
  void add(Timestamp time) {
    agenda.add(time, ++serial);
    model.emplace(time, serial);
  }

  void pop() {
    const auto [time, payload] = agenda.pop();
    const auto [first, end] = model.equal_range(model.begin()->first);
    const auto same = std::find(first, end, std::pair<const Timestamp, int>(time, payload));
    REQUIRE((same != end));
    model.erase(same);
  }

  void drop_multiples_of(int divisor) {
    agenda.keep_only([&](const auto& entry) { return entry.payload % divisor != 0; });
    std::erase_if(model, [&](const auto& entry) { return entry.second % divisor == 0; });
  }

  bool agrees(Timestamp now) const {
    if (model.empty()) return agenda.size() == 0 && !agenda.earliest() && !agenda.has_due(Timestamp::max());
    const Timestamp first = model.begin()->first;
    return agenda.size() == model.size() && agenda.earliest() == first && agenda.has_due(now) == (first <= now);
  }

  Agenda<int> agenda;
  std::multimap<Timestamp, int> model;
  int serial = 0;
};

TEST_CASE("an agenda gives its entries in order of time, however they are spread and whenever they are added") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const std::uint64_t spread = std::array{3, 300, 5000, 1'000'000}[seed % 4];
    Timestamp now = Timestamp::from_millis(-2000);
    CheckedAgenda checked;
    for (int step = 0; step < 3000; ++step) {
      const bool filling = step / 500 % 2 == 0;
      if (random() % 700 == 0) {
        checked.drop_multiples_of(3);
      } else if (random() % 500 == 0) {
        checked.add(seed % 8 < 4 ? Timestamp::max() : Timestamp::min());
      } else if (checked.model.empty() || random() % 10 < (filling ? 9U : 2U)) {
        checked.add(now + Duration(random() % spread) - Duration(spread / 10));
      } else {
        checked.pop();
      }
      now = now + Duration(random() % 3);
      REQUIRE(checked.agrees(now));
    }
    while (!checked.model.empty()) checked.pop();
    REQUIRE(checked.agrees(now));
  }
}

TEST_CASE("a key's timers are a set for each clock") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    Timers timers;
    std::map<TimeDomain, std::set<Timestamp>> model;
    for (int step = 0; step < 400; ++step) {
      const std::uint64_t choice = random() % (2 + seed % 7 * (seed % 11));
      const Timer timer{choice == 1 ? Timestamp::max() : Timestamp() - Duration(choice),
                        random() % 3 == 0 ? TimeDomain::processing : TimeDomain::event};
      if (random() % (50 + 5 * seed) == 0) {
        timers.clear();
        model.clear();
      } else if (random() % 2 == 0) {
        timers.set(timer);
        model[timer.domain].insert(timer.time);
      } else {
        REQUIRE(timers.erase(timer) == (model[timer.domain].erase(timer.time) == 1));
      }
      for (const TimeDomain domain : {TimeDomain::event, TimeDomain::processing}) {
        REQUIRE((timers.earliest(domain) == (model[domain].empty() ? never : *model[domain].begin())));
      }
      REQUIRE(timers.list().size() == model[TimeDomain::event].size() + model[TimeDomain::processing].size());
      REQUIRE(timers.empty() == (model[TimeDomain::event].empty() && model[TimeDomain::processing].empty()));
    }
  }
}

TEST_CASE("only an earlier deadline takes a new agenda entry, and clearing the timers keeps the one in force") {
  const TimeDomain domain = GENERATE(TimeDomain::event, TimeDomain::processing);
  const Timestamp time = Timestamp::from_seconds(5);
  Timers timers;
  CHECK_FALSE(timers.book(domain, never));
  CHECK(timers.book(domain, Timestamp::max()));
  CHECK(timers.book(domain, time));
  CHECK_FALSE(timers.book(domain, time));
  CHECK_FALSE(timers.is_booked({Timestamp::max(), domain}));
  timers.clear();
  CHECK(timers.is_booked({time, domain}));
  timers.unbook(domain);
  CHECK(timers.book(domain, Timestamp::max()));
}

}  // namespace
}  // namespace flow::test
